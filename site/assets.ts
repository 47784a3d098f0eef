// The app's own files: fetched from beside the page or, in the one-file form, unpacked from inside it.

export async function readAsset(path: string): Promise<Response> {
  const response = BUILD.singleFile ? unpack(path) : await fetch(path);
  if (!response.ok) throw new Error(`${path}: HTTP status ${String(response.status)}`);
  return response;
}

export async function compileAsset(path: string): Promise<WebAssembly.Module> {
  const response = await readAsset(path);
  // Streaming lets the browser cache the machine code, but needs a media type that some servers do not send.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

function unpack(path: string): Response {
  const base64 = document.querySelector(`script[data-path="${CSS.escape(path)}"]`)?.textContent;
  if (base64 === undefined) throw new Error(`${path} is missing from this copy of plandiff.html`);
  const text = atob(base64);
  const gzipped = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) gzipped[index] = text.charCodeAt(index);
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")));
}
