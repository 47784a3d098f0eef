// What the analysis imports as `plandiff:panic`. src/web/worker.rs declares `notePanic` for Rust.

/** Where the analysis panicked, if it did. */
export let panic: string | undefined;

export function notePanic(place: string): void {
  panic = place;
}
