// Every browser test imports `test` from here. `page.goto("./")` then opens the site in dist/, and the test fails if
// the guard sees a breach in any context that it opens.
import { test as base, expect } from "@playwright/test";
import { StaticServer } from "../../../scripts/site/server.mjs";
import { App } from "./app.ts";
import { Guard } from "./guard.ts";
import { DIST } from "./paths.ts";

export { expect };
export { App, EXAMPLE } from "./app.ts";
export { expectMainJobResult, runMainJob } from "./main-job.ts";
export { DIST, fixturePath } from "./paths.ts";

type ServerArguments = ConstructorParameters<typeof StaticServer>;

interface Fixtures {
  /** The empty page, open. */
  app: App;
  /** Opens an address in a new browser profile, as someone who was sent it. */
  recipient: (address: string) => Promise<App>;
  guard: Guard;
  /** Starts a further server, which stops with the test. */
  serve: (...server: ServerArguments) => Promise<StaticServer>;
}

export const test = base.extend<Fixtures, { site: StaticServer }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use, { parallelIndex }) => {
      const port = process.env.PLANDIFF_PORT ? Number(process.env.PLANDIFF_PORT) + parallelIndex : 0;
      const server = await new StaticServer(DIST).start(port);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],

  baseURL: async ({ site }, use) => {
    await use(site.url);
  },

  app: async ({ page, context }, use) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const app = new App(page);
    await app.open();
    await use(app);
  },

  recipient: async ({ browser }, use) => {
    const profile = await browser.newContext();
    await use(async (address) => {
      const app = new App(await profile.newPage());
      await app.open(address);
      return app;
    });
    await profile.close();
  },

  guard: [
    async ({ browser, site }, use) => {
      const guard = new Guard();
      guard.trust(site);
      // The `context` fixture, `browser.newPage` and a test's own contexts are all made by this method.
      const newContext = browser.newContext.bind(browser);
      browser.newContext = async (options) => {
        const context = await newContext(options);
        await guard.watch(context);
        return context;
      };
      await use(guard);
      browser.newContext = newContext;
      expect(guard.takeBreaches(), "foreign requests, policy violations and uncaught errors").toEqual([]);
    },
    { auto: true },
  ],

  serve: async ({ guard }, use) => {
    const servers: StaticServer[] = [];
    await use(async (...server) => {
      const started = await new StaticServer(...server).start();
      guard.trust(started);
      servers.push(started);
      return started;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
});
