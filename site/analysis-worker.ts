// The page's handle on one analysis worker. src/web/bridge.rs decides what to send, and when to start another.
import { compileAsset } from "./assets.ts";
import type { Content, Job, ReadRequest, Report } from "./worker-messages.ts";

// In Chromium a worker loaded by URL escapes the page's Content-Security-Policy, and a module worker fails on
// file://. A classic worker made from a blob has neither fault.
const scriptUrl = URL.createObjectURL(new Blob([BUILD.workerScript], { type: "text/javascript" }));

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles the worker's module once. Every restart then reuses its optimised code. */
export function compileWorker(): Promise<WebAssembly.Module> {
  if (!compiled) {
    compiled = compileAsset(BUILD.workerWasm);
    // A download that failed may succeed for the next worker.
    compiled.catch(() => (compiled = undefined));
  }
  return compiled;
}

export class AnalysisWorker {
  readonly #worker: Promise<Worker | undefined>;
  #report: (report: Report) => void;
  #markedMemory = 0;

  constructor(
    onReport: (report: Report) => void,
    private readonly pageMemory: WebAssembly.Memory,
  ) {
    this.#report = onReport;
    this.#worker = this.#start().catch((error: unknown) => {
      this.#report({ kind: "unavailable", text: String(error) });
      return undefined;
    });
  }

  send(ticket: number, request: Uint8Array, inputs?: Map<number, Content>): void {
    void this.#worker.then((worker) => worker?.postMessage({ ticket, request, inputs } satisfies Job));
  }

  /** Ends the worker at once, whatever it is doing. Nothing more is reported. */
  stop(): void {
    this.#report = () => undefined;
    void this.#worker.then((worker) => worker?.terminate());
  }

  async #start(): Promise<Worker> {
    const module = await compileWorker();
    const worker = new Worker(scriptUrl, { name: "plandiff analysis" });
    worker.onmessage = ({ data, ports: [port] }: MessageEvent<Report | ReadRequest>) => {
      if (data.kind === "read") {
        void data.blob
          .arrayBuffer()
          .catch(() => null)
          .then((bytes) => port?.postMessage(bytes));
        return;
      }
      if (data.kind === "reply") this.#markMemory(data.memory);
      this.#report(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#report({ kind: "unavailable", text: event.message || "the browser would not run it" });
    };
    worker.postMessage(module);
    return worker;
  }

  /** Wasm memory never shrinks, so the last mark is the peak. The benchmark reads it. */
  #markMemory(workerBytes: number): void {
    const detail = workerBytes + this.pageMemory.buffer.byteLength;
    if (detail > this.#markedMemory) performance.mark("plandiff:wasm-memory", { detail });
    this.#markedMemory = detail;
  }
}
