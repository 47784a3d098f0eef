// The analysis worker's entry point. Its first message is the compiled module; src/web/worker.rs handles the rest.
import { initSync } from "plandiff:worker";

declare const self: DedicatedWorkerGlobalScope;

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
  self.onmessage = null;
  initSync({ module: data });
};

// The page learns of a failure through the worker's `error` event, which a rejected promise does not raise by itself.
self.onunhandledrejection = (event) => {
  event.preventDefault();
  reportError(event.reason);
};
