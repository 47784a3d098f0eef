// The guard is what proves that nothing leaves, so it has to be seen to work. All servers here are the test's own.
import { StaticServer } from "../../scripts/site/server.mjs";
import type { Guard } from "./harness/guard.ts";
import { DIST, expect, test } from "./harness/index.ts";

test.use({ serviceWorkers: "allow" });

async function expectBreach(guard: Guard, breach: RegExp): Promise<void> {
  const seen: string[] = [];
  await expect.poll(() => seen.push(...guard.takeBreaches()) && seen.join("\n")).toMatch(breach);
}

test("the guard sees data sent to the app's own server", async ({ page, guard }) => {
  await page.goto("./");
  await page.evaluate(() => fetch("index.html?data"));
  await expectBreach(guard, /request: GET .*index\.html\?data/);
});

test("the guard sees an uncaught error, in a context that the test opened", async ({ browser, guard, site }) => {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(() => {
    reportError(new Error("on purpose"));
  });
  await expectBreach(guard, /error: on purpose/);
  await page.close();
});

test("the policy stops the page and the worker from reaching another server", async ({ page, guard }) => {
  const other = await new StaticServer(DIST).start();
  const reach = (url: string) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "blocked",
    );
  try {
    const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto("./")]);
    expect(await worker.evaluate(reach, `${other.url}from-worker`)).toBe("blocked");
    await expectBreach(guard, /connect-src blocked .*from-worker/);
    expect(await page.evaluate(reach, `${other.url}from-page`)).toBe("blocked");
    await expectBreach(guard, /connect-src blocked .*from-page/);
    expect(other.refused).toEqual([]);
  } finally {
    await other.stop();
  }
});

test("the guard sees a request made by the worker", async ({ page, guard, site }) => {
  const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto("./")]);
  await worker.evaluate((url) => fetch(url).then(() => undefined), `${site.url}index.html?from-worker`);
  await expectBreach(guard, /request: GET .*from-worker/);
});
