import type { Page, TestInfo } from "@playwright/test";
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST, expect, expectMainJobResult, runMainJob, test } from "./harness/index.ts";

const SINGLE_FILE_LINK = 'a[href="plandiff.html"]';
const NEXT_VERSION = "next-version";

test.use({ serviceWorkers: "allow" });

function builtVersion(): string {
  return readdirSync(join(DIST, "assets")).join();
}

/** Opens the site and waits until it is stored for offline use. */
async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
}

/** A copy of the site that differs only in its version. */
function nextRelease(testInfo: TestInfo): string {
  const root = testInfo.outputPath("next");
  cpSync(DIST, root, { recursive: true });
  renameSync(join(root, "assets", builtVersion()), join(root, "assets", NEXT_VERSION));
  for (const name of ["index.html", "service-worker.js", `assets/${NEXT_VERSION}/app.js`]) {
    const file = join(root, name);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(builtVersion(), NEXT_VERSION));
  }
  return root;
}

async function expectVersion(page: Page, version: string): Promise<void> {
  await expect(page.locator("script[src]")).toHaveAttribute("src", `assets/${version}/app.js`);
}

function updateButton(page: Page) {
  return page.getByRole("button", { name: "Update and reload" });
}

function storedVersions(page: Page): Promise<string[]> {
  return page.evaluate(async () => (await caches.keys()).map((name) => name.slice(name.lastIndexOf(" ") + 1)));
}

test.describe("static hosting", () => {
  test("works under a sub-path", async ({ page, serve }) => {
    const server = await serve(DIST, { path: "/team/tools/plandiff/" });
    await visit(page, server.url);
    await runMainJob(page);
  });

  test("works from a server that does not know the media type of wasm", async ({ page, serve }) => {
    const server = await serve(DIST, { mediaTypes: { ".wasm": "application/octet-stream" } });
    await page.goto(`${server.url}index.html`);
    await runMainJob(page);
  });

  test("can be installed as an app", async ({ page, context }) => {
    await visit(page, "./");
    const devtools = await context.newCDPSession(page);
    const { errors, data } = await devtools.send("Page.getAppManifest");
    expect(errors).toEqual([]);
    const manifest = JSON.parse(data ?? "") as { display: string; icons: { src: string; sizes: string }[] };
    expect(manifest.display).toBe("standalone");
    expect(manifest.icons.map((icon) => icon.sizes)).toEqual(expect.arrayContaining(["192x192", "512x512"]));
    for (const icon of manifest.icons) expect(readFileSync(join(DIST, icon.src)).length).not.toBe(0);
  });

  for (const name of ["index.html", "plandiff.html"]) {
    test(`${name} sets a strict policy before it loads anything, and sends no referrer`, async ({ page }) => {
      await page.goto(name);
      const policy = await page.locator("meta[charset] + meta[http-equiv]").getAttribute("content");
      expect(policy).toMatch(/^default-src 'none';/);
      expect(policy).not.toMatch(/'unsafe-|\*|https?:/);
      await expect(page.locator("meta[name=referrer]")).toHaveAttribute("content", "no-referrer");
    });
  }

  test("the compiled programs name no folder of the machine that built them", () => {
    for (const name of ["app.wasm", "worker.wasm"]) {
      const bytes = readFileSync(join(DIST, "assets", builtVersion(), name));
      expect([`${homedir()}/.`, process.cwd(), "registry/src"].filter((path) => bytes.includes(path))).toEqual([]);
    }
  });
});

test.describe("offline", () => {
  test("works after one visit, with the server stopped", async ({ page, serve }) => {
    const server = await serve(DIST, { path: "/plandiff/" });
    await visit(page, server.url);
    await server.stop();
    await page.reload();
    await runMainJob(page);
    await page.goto(`${server.url}index.html`);
    await runMainJob(page);
    await expect(updateButton(page)).toBeHidden();
  });

  test("the one-file form is offered with the server stopped, and works from file://", async ({ page, serve }) => {
    const server = await serve(DIST);
    await visit(page, server.url);
    await server.stop();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator(SINGLE_FILE_LINK).first().click(),
    ]);
    expect(download.suggestedFilename()).toBe("plandiff.html");
    const saved = test.info().outputPath("saved copy.html");
    await download.saveAs(saved);

    await page.goto(pathToFileURL(saved).href);
    await runMainJob(page);
    expect(page.workers()).toHaveLength(1);
    await expect(page.locator(SINGLE_FILE_LINK)).toHaveCount(0);
  });
});

test.describe("updates", () => {
  test("a new version is offered with a warning, and used after consent", async ({ page, serve }, testInfo) => {
    const server = await serve(DIST);
    await visit(page, server.url);
    const otherTab = await page.context().newPage();
    await visit(otherTab, server.url);
    await runMainJob(otherTab);

    server.root = nextRelease(testInfo);
    await page.reload();
    await expect(page.locator(".update-notice")).toContainText("clears your inputs");
    await expectVersion(page, builtVersion());

    await updateButton(page).click();
    await expectVersion(page, NEXT_VERSION);
    await runMainJob(page);
    await expect(updateButton(page)).toBeHidden();
    expect(await storedVersions(page)).toEqual([NEXT_VERSION]);
    await expectMainJobResult(otherTab);
  });

  test("without consent the old version stays, even after every tab has closed", async ({
    context,
    serve,
  }, testInfo) => {
    const server = await serve(DIST);
    const page = await context.newPage();
    await visit(page, server.url);
    server.root = nextRelease(testInfo);
    await page.reload();
    await page.getByRole("button", { name: "Not now" }).click();
    await expect(updateButton(page)).toBeHidden();
    await page.close();

    const later = await context.newPage();
    await visit(later, server.url);
    await expect(updateButton(later)).toBeVisible();
    await expectVersion(later, builtVersion());
    await runMainJob(later);
  });

  test("two copies on one origin keep their own versions", async ({ page, serve }, testInfo) => {
    const root = testInfo.outputPath("host");
    cpSync(DIST, join(root, "stable"), { recursive: true });
    renameSync(nextRelease(testInfo), join(root, "preview"));
    const server = await serve(root);
    await visit(page, `${server.url}stable/`);
    await visit(page, `${server.url}preview/`);
    await server.stop();
    await page.goto(`${server.url}stable/`);
    await expectVersion(page, builtVersion());
    await page.goto(`${server.url}preview/`);
    await expectVersion(page, NEXT_VERSION);
  });
});
