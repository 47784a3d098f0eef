// Keeps a provider running. Made-up values make some of them crash or hang.
import { Lost } from "./plugin.mjs";

/** @import { Plugin } from "./plugin.mjs" */

export class Supervisor {
  /** @type {Promise<Plugin> | undefined} */
  #running;

  /**
   * @param {() => Promise<Plugin>} start
   * @param {"restart" | "go on"} afterHang Others may be using a provider that is slow to answer one of them.
   */
  constructor(start, afterHang) {
    this.start = start;
    this.afterHang = afterHang;
  }

  /**
   * The result of `work`, or null if the provider crashed or hung.
   * @template T
   * @param {(plugin: Plugin) => Promise<T>} work
   */
  async survive(work) {
    const running = (this.#running ??= this.start());
    try {
      return await work(await running);
    } catch (error) {
      if (!(error instanceof Lost)) throw error;
      if (this.#running === running && (this.afterHang === "restart" || !error.hung)) await this.stop();
      return null;
    }
  }

  async stop() {
    const running = this.#running;
    this.#running = undefined;
    (await running)?.stop();
  }
}
