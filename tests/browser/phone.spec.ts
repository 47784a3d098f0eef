// The page on a screen of 390 pixels.
import { type App, EXAMPLE, expect, fixturePath, test } from "./harness/index.ts";

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

const VIEWS: Record<string, (app: App) => Promise<unknown>> = {
  "the empty page": () => Promise.resolve(),
  "a finding": (app) => app.example(EXAMPLE.staleArn),
  "a cause with moved blocks": async (app) => {
    await app.upload([fixturePath("why", "security-groups-into-module", "tfplan")]);
    await app.page.locator("#cause-2 > summary").click();
    await expect(app.page.locator("#cause-2 pre")).toContainText("moved {");
  },
  "a pull request": (app) => app.example(EXAMPLE.pullRequest),
  "a blocked plan": (app) => app.example(EXAMPLE.blockedPlan),
  "two plans": (app) => app.uploadRun("two-plans"),
  "the Share dialog": (app) => app.uploadRun("replace-order").then(() => app.openShare()),
};

for (const [view, show] of Object.entries(VIEWS)) {
  test(`${view}: no code is clipped, and no target is under 30 pixels`, async ({ app, page }) => {
    await show(app);
    const clipped = await page
      .locator("html, pre:visible")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent));
    expect(clipped).toEqual([]);
    const small = await page
      .locator(":is(a, button, summary, .option, input[type=text], input[type=search]):visible")
      .evaluateAll((all) =>
        all
          .filter((it) => getComputedStyle(it).display !== "inline")
          .filter((it) => Math.min(it.getBoundingClientRect().width, it.getBoundingClientRect().height) < 30)
          .map((it) => it.outerHTML),
      );
    expect(small).toEqual([]);
  });
}
