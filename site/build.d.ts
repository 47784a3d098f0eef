/** Filled in by scripts/site/assemble.mjs. */
declare const BUILD: {
  version: string;
  singleFile: boolean;
  serviceWorker: boolean;
  appWasm: string;
  workerWasm: string;
  workerScript: string;
  /** The file names of each example. */
  samples: Record<string, string[]>;
};

/** The bindings that wasm-bindgen makes for src/bin/app.rs. */
declare module "plandiff:app" {
  export default function start(options: { module_or_path: Promise<WebAssembly.Module> }): Promise<unknown>;
}
