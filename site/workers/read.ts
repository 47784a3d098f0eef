import type { ReadRequest } from "../worker-messages.ts";

declare const self: DedicatedWorkerGlobalScope;

/** On file://, WebKit lets only the page read a blob. */
const READS_THROUGH_PAGE = !location.href.startsWith("blob:http");

// Large enough to make the cost per chunk negligible, small enough to stay in the processor's cache.
const CHUNK_BYTES = 1 << 20;

/**
 * Passes a blob's bytes to `use`, a chunk at a time. A chunk is valid only during the call.
 *
 * Reusing one buffer takes half the time of `blob.arrayBuffer()`, which spends it on faulting in fresh memory, and
 * never holds a second copy of the file.
 */
export async function readChunks(blob: Blob, use: (chunk: Uint8Array) => void): Promise<void> {
  if (blob.size <= CHUNK_BYTES) {
    use(await readWhole(blob));
    return;
  }
  const reader = READS_THROUGH_PAGE ? undefined : reusingReader(blob);
  if (!reader) return readSlices(blob, use);
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  for (;;) {
    const { done, value } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    use(value);
    buffer = value.buffer;
  }
}

export async function readWhole(blob: Blob): Promise<Uint8Array> {
  const bytes = await (READS_THROUGH_PAGE ? askPage(blob) : blob.arrayBuffer());
  if (!bytes) throw new Error("the page could not read it");
  return new Uint8Array(bytes);
}

function askPage(blob: Blob): Promise<ArrayBuffer | null> {
  const { port1, port2 } = new MessageChannel();
  self.postMessage({ kind: "read", blob } satisfies ReadRequest, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }: MessageEvent<ArrayBuffer | null>) => {
      port1.close();
      resolve(data);
    };
  });
}

function reusingReader(blob: Blob): ReadableStreamBYOBReader | undefined {
  try {
    return blob.stream().getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

async function readSlices(blob: Blob, use: (chunk: Uint8Array) => void): Promise<void> {
  for (let start = 0; start < blob.size; start += CHUNK_BYTES) {
    use(await readWhole(blob.slice(start, start + CHUNK_BYTES)));
  }
}
