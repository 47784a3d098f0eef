// Playwright drives only its own patched Firefox, so these tests use Puppeteer over WebDriver BiDi.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { DIST, expect, test } from "./harness/index.ts";
import { FILE_INPUT, FINDING, MAIN_JOB } from "./harness/main-job.ts";

const executablePath = process.env.PLANDIFF_FIREFOX;
const MISSING = "Firefox is not installed: set PLANDIFF_FIREFOX to its path";

test.skip(!executablePath && !process.env.CI, MISSING);
test.slow();

for (const form of ["site", "one-file form"]) {
  test(`the main job works in Firefox: ${form}`, async ({ site }) => {
    expect(executablePath, MISSING).toBeTruthy();
    const url = form === "site" ? site.url : pathToFileURL(join(DIST, "plandiff.html")).href;
    const firefox = await launch({ browser: "firefox", executablePath });
    try {
      const page = await firefox.newPage();
      const requests: string[] = [];
      const errors: unknown[] = [];
      page.on("request", (request) => requests.push(request.url()));
      page.on("pageerror", (error) => errors.push(error));

      await page.goto(url);
      const input = await page.waitForSelector(FILE_INPUT);
      await input?.uploadFile(...MAIN_JOB.files);
      const finding = await page.waitForSelector(FINDING);

      expect(await finding?.evaluate((element) => element.textContent)).toContain(MAIN_JOB.culprit);
      expect(requests.filter((request) => /^(http|ws)/.test(request) && !site.fileAt(request))).toEqual([]);
      expect(errors).toEqual([]);
    } finally {
      await firefox.close();
    }
  });
}
