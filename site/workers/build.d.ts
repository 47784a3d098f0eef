/** The bindings that wasm-bindgen makes for src/bin/worker.rs. */
declare module "plandiff:worker" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
}
