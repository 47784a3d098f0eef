// WebKitGTK on a display of its own, driven by the few WebDriver commands that the main job needs.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";

export class WebKit {
  readonly #processes: ChildProcess[] = [];
  #session = "";

  async start(driver: string): Promise<void> {
    const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x900x24"]);
    this.#processes.push(display);
    const number = String(await once(display.stdout, "data")).trim();
    const port = await freePort();
    // Its sandbox needs namespaces that a container may not grant.
    const env = { ...process.env, DISPLAY: `:${number}`, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" };
    this.#processes.push(spawn(driver, [`--port=${port}`], { env, stdio: "ignore" }));
    const url = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${url}/status`)).toPass();
    this.#session = `${url}/session`;
    const { sessionId } = (await this.#post("", { capabilities: {} })) as { sessionId: string };
    this.#session += `/${sessionId}`;
    await this.#post("/timeouts", { implicit: 90_000 });
  }

  async open(url: string): Promise<void> {
    await this.#post("/url", { url });
  }

  async upload(selector: string, files: string[]): Promise<void> {
    await this.#post(`/element/${await this.#find(selector)}/value`, { text: files.join("\n") });
  }

  /** Waits for the element. */
  async text(selector: string): Promise<unknown> {
    await this.#find(selector);
    return this.#post("/execute/sync", {
      script: "return document.querySelector(arguments[0]).innerText",
      args: [selector],
    });
  }

  async stop(): Promise<void> {
    if (this.#session) await fetch(this.#session, { method: "DELETE" }).catch(() => undefined);
    for (const child of this.#processes.reverse()) child.kill();
  }

  async #find(selector: string): Promise<string> {
    const element = (await this.#post("/element", { using: "css selector", value: selector })) as object;
    return String(Object.values(element)[0]);
  }

  async #post(command: string, body: object): Promise<unknown> {
    const response = await fetch(this.#session + command, { method: "POST", body: JSON.stringify(body) });
    const { value } = (await response.json()) as { value: unknown };
    if (!response.ok) throw new Error(`WebKit refused ${command}: ${JSON.stringify(value)}`);
    return value;
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
