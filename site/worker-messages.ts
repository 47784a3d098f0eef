// What passes between the page and the analysis worker, after the compiled module. src/web/host.rs mirrors `Report`.

export interface Job {
  ticket: number;
  /** A `Request`, encoded with postcard, as its reply is. */
  request: Uint8Array;
  /** For an analysis, all of its inputs by id: the worker reads those that it lacks, and forgets any others. */
  inputs?: Map<number, Blob>;
}

export type Report =
  | { kind: "reading"; done: number; total: number }
  | { kind: "analysing" }
  | { kind: "reply"; ticket: number; bytes: Uint8Array; memory: number }
  | { kind: "unreadable"; ticket: number; input: number; text: string }
  // After any of these the worker is of no further use.
  | { kind: "out-of-memory" }
  | { kind: "crashed"; text: string; place?: string }
  | { kind: "unavailable"; text: string };
