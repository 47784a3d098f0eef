// What the app imports as `plandiff:host`. src/web/host.rs declares the same functions for Rust.
import { compileAsset, readAsset } from "./assets.ts";

export { acceptUpdate, watchForUpdate } from "./updates.ts";

// In Chromium a worker loaded by URL escapes the page's Content-Security-Policy, and a module worker fails on
// file://. A classic worker made from a blob has neither fault.
const workerUrl = URL.createObjectURL(new Blob([BUILD.workerScript], { type: "text/javascript" }));

// Started now, to download beside the app. A failure is reported to whoever awaits it.
const compiledWorker = compileAsset(BUILD.workerWasm);
compiledWorker.catch(() => undefined);

export function spawnWorker(): Worker {
  return new Worker(workerUrl, { name: "plandiff analysis" });
}

export function workerModule(): Promise<WebAssembly.Module> {
  return compiledWorker;
}

export async function readSample(name: string): Promise<File[]> {
  const fileNames = BUILD.samples[name];
  if (!Array.isArray(fileNames)) throw new Error(`there is no example named ${name}`);
  return Promise.all(
    fileNames.map(async (fileName) => {
      const response = await readAsset(`samples/${name}/${fileName}`);
      return new File([await response.blob()], fileName);
    }),
  );
}

export function isSingleFile(): boolean {
  return BUILD.singleFile;
}
