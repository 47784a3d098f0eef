// What the analysis imports as `plandiff:panic`. src/web/worker.rs declares `notePanic` for Rust.

/** Where the analysis panicked, if it did. */
export let panic: string | undefined;

/** A release build knows no places: see scripts/site/shrink/unused.mjs. */
export function notePanic(place: string): void {
  panic = place || "the command line can tell where";
}
