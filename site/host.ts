// What the app imports as `plandiff:host`. src/web/host.rs declares the same functions for Rust.
import { readAsset } from "./assets.ts";

export { AnalysisWorker } from "./analysis-worker.ts";
export { acceptUpdate, watchForUpdate } from "./updates.ts";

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

export async function readSingleFile(): Promise<Blob> {
  return (await readAsset("plandiff.html")).blob();
}

export function isSingleFile(): boolean {
  return BUILD.singleFile;
}
