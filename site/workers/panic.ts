// What the analysis imports as `plandiff:panic`. src/web/worker.rs declares `notePanic` for Rust.

/** The panic that ended the analysis, if one did. */
export let panic: { text: string; place?: string } | undefined;

export function notePanic(text: string, place?: string): void {
  panic = { text, place };
}
