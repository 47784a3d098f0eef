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
    use(new Uint8Array(await blob.arrayBuffer()));
    return;
  }
  const reader = reusingReader(blob);
  if (!reader) return readSlices(blob, use);
  let buffer = new ArrayBuffer(CHUNK_BYTES);
  for (;;) {
    const { done, value } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    use(value);
    buffer = value.buffer;
  }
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
    use(new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer()));
  }
}
