import axe from "axe-core";
import { type App, EXAMPLE, expect, test } from "./harness/index.ts";
import { plan, textFile } from "./harness/plans.ts";

const EVERY_KIND_OF_ROW = plan([
  {
    name: "web",
    actions: ["delete", "create"],
    before: { zone: "eu-1", note: "old", script: "a\nb\n", phrase: "first phrase", tags: { gone: "1" }, same: 1 },
    after: { zone: "eu-2", note: null, script: "a\nc\n", phrase: "second phrase", tags: { new: "1" }, same: 1 },
    after_unknown: { id: true },
    before_sensitive: { phrase: true },
    after_sensitive: { phrase: true },
    replace_paths: [["zone"]],
  },
]);

const VIEWS: Record<string, (app: App) => Promise<unknown>> = {
  "the empty page, with a refused input": (app) => app.upload([textFile("empty.txt", "")]),
  "a finding with a chain": (app) => app.example(EXAMPLE.staleArn),
  "a finding that destroys, on a phone": async (app) => {
    await app.page.setViewportSize({ width: 390, height: 844 });
    await app.uploadRun("forty-errors");
  },
  "every kind of row, and the noise menu": async (app) => {
    await app.upload([EVERY_KIND_OF_ROW]);
    await app.button("Unfold all").click();
    await app.button(/^Noise/).click();
    await expect(app.row("same")).toBeVisible();
  },
  "a large plan, and its module tree": async (app) => {
    await app.uploadRun("estate");
    await app.button("Module").click();
    await expect(app.page.locator(".choice").first()).toBeVisible();
  },
  "a search, an ignored path and Undo": async (app) => {
    await app.upload([EVERY_KIND_OF_ROW, textFile("empty.txt", "")]);
    await app.analysing(() => app.button("Remove empty.txt").click());
    await app.ignore("note");
    await app.search.fill("eu- same");
    await expect(app.row("same")).toBeVisible();
  },
  "two plans": (app) => app.uploadRun("two-plans"),
  "the Share dialog": async (app) => {
    await app.uploadRun("replace-order");
    await app.openShare();
    await app.dialog.getByText("Show exactly what is shared").click();
  },
  "a shared report": async (app) => {
    await app.uploadRun("replace-order");
    await app.openShare();
    await app.page.goto(await app.link());
    await expect(app.page.locator(".shared")).toBeVisible();
  },
  "the help sheet": async (app) => {
    await app.button("Keyboard shortcuts").click();
    await expect(app.dialog).toBeVisible();
  },
  "the catalogue": async (app) => {
    await app.open("./#/patterns");
    await expect(app.search).toBeVisible();
  },
  "a pattern": async (app) => {
    await app.open("./#/patterns/upstream-value-changed");
    await expect(app.page.locator("article.pattern")).toBeVisible();
  },
};

for (const [view, show] of Object.entries(VIEWS)) {
  test(`${view}: no serious violation, light or dark`, async ({ app, page }) => {
    await show(app);
    await page.evaluate(axe.source);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() =>
        (window as unknown as { axe: typeof axe }).axe.run({ preload: false, resultTypes: ["violations"] }),
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const places = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
      expect(places, colorScheme).toEqual([]);
    }
  });
}
