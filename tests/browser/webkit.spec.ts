// Playwright drives only its own patched WebKit, so these tests use WebKitGTK over WebDriver.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DIST, expect, test } from "./harness/index.ts";
import { FILE_INPUT, FINDING, MAIN_JOB } from "./harness/main-job.ts";
import { WebKit } from "./harness/webkit.ts";

const driver = process.env.PLANDIFF_WEBKIT ?? "";
const MISSING = "WebKitGTK's driver is not installed: set PLANDIFF_WEBKIT to its path, and install Xvfb";

test.skip(!driver && !process.env.CI, MISSING);
test.slow();

for (const form of ["site", "one-file form"]) {
  test(`the main job works in WebKit: ${form}`, async ({ site }) => {
    expect(driver, MISSING).toBeTruthy();
    const webkit = new WebKit();
    try {
      await webkit.start(driver);
      await webkit.open(form === "site" ? site.url : pathToFileURL(join(DIST, "plandiff.html")).href);
      await webkit.upload(FILE_INPUT, MAIN_JOB.files);
      expect(await webkit.text(FINDING)).toContain(MAIN_JOB.culprit);
      expect(await webkit.text("body")).not.toContain("too old");
    } finally {
      await webkit.stop();
    }
  });
}
