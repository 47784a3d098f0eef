import type { BrowserContext, Request } from "@playwright/test";
import type { StaticServer } from "../../../scripts/site/server.mjs";

/**
 * Watches browser contexts, with their workers and service workers, for what must never happen: a request for
 * anything but one of the app's own files, a violation of the Content-Security-Policy, or an uncaught error.
 */
export class Guard {
  readonly #servers: StaticServer[] = [];
  /** A server may move on to another release while the service worker still serves these. */
  readonly #servedFiles = new Set<string>();
  #breaches: string[] = [];

  /** Counts the server's files as the app's own. */
  trust(server: StaticServer): void {
    this.#servers.push(server);
  }

  async watch(context: BrowserContext): Promise<void> {
    context.on("request", (request) => {
      if (!this.#isOwnFile(request)) this.#breaches.push(`request: ${request.method()} ${request.url()}`);
    });
    context.on("page", (page) => {
      page.on("websocket", (socket) => this.#breaches.push(`request: WebSocket ${socket.url()}`));
      page.on("crash", () => this.#breaches.push("error: the page crashed"));
    });
    context.on("weberror", (error) => this.#breaches.push(`error: ${error.error().message}`));
    context.on("console", (message) => {
      if (/Content.Security.Policy|panicked at/.test(message.text())) this.#breaches.push(`console: ${message.text()}`);
    });
    // Playwright does not pass on what the browser itself logs for a worker, so have each worker say it.
    context.on("page", (page) => {
      page.on("worker", (worker) => void worker.evaluate(logViolations).catch(() => undefined));
    });
    await context.addInitScript(logViolations);
  }

  /** The breaches since the last call. A test that provokes one on purpose takes it, to assert on it. */
  takeBreaches(): string[] {
    const refused = this.#servers.flatMap((server) => server.refused.splice(0));
    const breaches = [...this.#breaches, ...refused.map((request) => `server refused: ${request}`)];
    this.#breaches = [];
    return breaches;
  }

  #isOwnFile(request: Request): boolean {
    const url = new URL(request.url());
    if (url.protocol === "blob:" || url.protocol === "data:") return true;
    if (url.protocol === "file:") return request.isNavigationRequest();
    // A query string or a body could carry data to the app's own server.
    if (request.method() !== "GET" || url.search !== "") return false;
    if (this.#servers.some((server) => server.fileAt(url.href) !== undefined)) this.#servedFiles.add(url.href);
    return this.#servedFiles.has(url.href);
  }
}

function logViolations(): void {
  addEventListener("securitypolicyviolation", (event) => {
    console.error(`Content-Security-Policy: ${event.effectiveDirective} blocked ${event.blockedURI}`);
  });
}
