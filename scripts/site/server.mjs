// A plain static file server on loopback, for scripts/serve, the browser tests and the benchmark.
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";
import { createGzip } from "node:zlib";

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

export class StaticServer {
  /** The site's address, ending in a slash. */
  url = "";
  /** @type {string[]} Requests for anything but a file of the site, as "METHOD path". */
  refused = [];

  #path;
  #mediaTypes;
  #gzip;
  #server = createServer((request, response) => {
    this.#respond(request, response);
  });

  /**
   * @param {string} root The folder to serve. It may be changed while the server runs.
   * @param {{ path?: string, mediaTypes?: Record<string, string>, gzip?: boolean }} options
   *   `path` starts and ends with a slash.
   */
  constructor(root, { path = "/", mediaTypes = {}, gzip = false } = {}) {
    this.#gzip = gzip;
    this.root = root;
    this.#path = path;
    this.#mediaTypes = { ...MEDIA_TYPES, ...mediaTypes };
  }

  /** @param {number} port 0 takes any free one. */
  async start(port = 0) {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    const address = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    this.url = `http://127.0.0.1:${address.port}${this.#path}`;
    return this;
  }

  async stop() {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  /**
   * The file that an address names, if it is one of this site's.
   * @param {string} address
   */
  fileAt(address) {
    try {
      const { origin, pathname } = new URL(address, this.url);
      if (!(origin + pathname).startsWith(this.url)) return undefined;
      const root = resolve(this.root);
      const path = decodeURIComponent(pathname.slice(this.#path.length));
      const file = join(root, path, pathname.endsWith("/") ? "index.html" : "");
      return file.startsWith(root + sep) && statSync(file).isFile() ? file : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  #respond({ method = "", url = "" }, response) {
    const file = method === "GET" || method === "HEAD" ? this.fileAt(url) : undefined;
    if (file === undefined) {
      this.refused.push(`${method} ${url}`);
      response.writeHead(404).end("Not found\n");
      return;
    }
    const type = this.#mediaTypes[extname(file)] ?? "application/octet-stream";
    if (this.#gzip) response.setHeader("content-encoding", "gzip");
    response.writeHead(200, { "content-type": type, "cache-control": "no-cache" });
    const content = createReadStream(file).on("error", () => response.destroy());
    (this.#gzip ? content.pipe(createGzip()) : content).pipe(response);
  }
}
