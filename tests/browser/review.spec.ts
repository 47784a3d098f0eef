import { expect, test } from "./harness/index.ts";
import { type Change, inconsistency, manyUpdates, plan, textFile } from "./harness/plans.ts";

const retag = { before: { tags: { Team: "red" } }, after: { tags: { Team: "blue" } } };
const CHANGES: Change[] = [
  { name: "fresh", actions: ["create"], after: { engine: "postgres" } },
  { name: "api", module: "module.app", ...retag },
  { name: "web", module: "module.app.module.front", ...retag },
  { name: "jobs", type: "demo_queue", module: "module.batch", ...retag },
  { name: "quiet", before: { aliases: null }, after: { aliases: [] } },
  { name: "old", actions: ["delete"], before: { size: 1 } },
];

test.describe("a small plan", () => {
  test.beforeEach(({ app }) => app.upload([plan(CHANGES)]));

  test("destroys come first, and the summary by action filters the list", async ({ app }) => {
    await expect(app.selected).toHaveText("demo_thing.old");
    await app.button("1 to create").click();
    await expect(app.itemNames).toHaveText(["demo_thing.fresh"]);
    await app.button("1 to destroy").click();
    await expect(app.itemNames).toHaveText(["demo_thing.old", "demo_thing.fresh"]);
    await app.button("Clear filters").click();
    await expect(app.items).toHaveCount(CHANGES.length);
  });

  test("the module tree counts, and filters with the modules inside", async ({ app }) => {
    await app.button("Module").click();
    await app.button(/app 2$/).click();
    await expect(app.itemNames).toHaveText(["demo_thing.api", "demo_thing.web"]);
  });

  test("filters by type", async ({ app }) => {
    await app.button("Type").click();
    await app.button("demo_queue 1").click();
    await expect(app.itemNames).toHaveText(["demo_queue.jobs"]);
  });

  test("filters by finding", async ({ app }) => {
    await app.upload([textFile("apply.log", inconsistency("demo_thing.fresh", ".engine", "postgres", "mysql"))]);
    await app.button("has a finding").click();
    await expect(app.itemNames).toHaveText(["demo_thing.fresh"]);
  });

  test("an added error keeps the filter and the selection, and marks its resource", async ({ app }) => {
    await app.search.fill("team");
    await expect(app.items).toHaveCount(3);
    await app.items.filter({ hasText: "jobs" }).click();
    await app.upload([textFile("apply.log", inconsistency("module.app.demo_thing.api", ".size", "1", "2"))]);
    await expect(app.search).toHaveValue("team");
    await expect(app.items).toHaveCount(3);
    await expect(app.selected).toHaveText("module.batch.demo_queue.jobs");
    await expect(app.items.filter({ hasText: "finding" })).toHaveText([/demo_thing\.api/]);
  });

  test("searches addresses, attributes and values", async ({ app }) => {
    for (const [words, found] of [
      ["FRONT", "demo_thing.web"],
      ["aliases", "demo_thing.quiet"],
      ["postgres", "demo_thing.fresh"],
    ] as const) {
      await app.search.fill(words);
      await expect(app.itemNames).toHaveText([found]);
    }
    await app.search.fill("nowhere");
    await expect(app.detail).toHaveText("Nothing matches these filters.");
  });

  test("the same change on several resources is one group", async ({ app }) => {
    await app.button(/tags.*Team.* changed on 3 resources/).click();
    await expect(app.itemNames).toHaveText(["demo_thing.api", "demo_thing.web", "demo_queue.jobs"]);
  });

  test("noise is counted, and can be unfolded or hidden", async ({ app, page }) => {
    await app.items.filter({ hasText: "quiet" }).click();
    await expect(app.button(/1 .*null against empty/)).toBeVisible();
    await app.button("Noise 1").click();
    await page.getByLabel("Fold noise in the rows").uncheck();
    await expect(app.row("aliases").locator("td.left")).toHaveText("null");
    await page.getByLabel("Fold noise in the rows").check();
    await page.getByLabel("Hide the 1 resource with only noise").check();
    await expect(app.items).toHaveCount(CHANGES.length - 1);
  });

  test("an ignored path is folded and counted until it is taken back", async ({ app, page }) => {
    await app.items.filter({ hasText: "api" }).click();
    await app.ignore("tags.Team");
    await expect(page.locator(".noise-counts")).toContainText("3 ignored");
    await expect(app.row("Team")).toBeHidden();
    await page.keyboard.press("Escape");
    await app.button("Stop ignoring tags.Team").click();
    await expect(app.row("Team")).toBeVisible();
  });

  test("Back and Forward return to the resources that were open", async ({ app, page }) => {
    await app.items.filter({ hasText: "jobs" }).click();
    await app.items.filter({ hasText: "fresh" }).click();
    await page.goBack();
    await expect(app.selected).toHaveText("module.batch.demo_queue.jobs");
    await page.goBack();
    await expect(app.selected).toHaveText("demo_thing.old");
    await page.goForward();
    await expect(app.selected).toHaveText("module.batch.demo_queue.jobs");
  });
});

test("a real plan, gzipped, is summed up by action", async ({ app }) => {
  await app.uploadRun("estate");
  await expect(app.chips.first()).toContainText("181 resources");
  await expect(app.button("15 to update")).toBeVisible();
});

test("of thousands of resources only those near the view are drawn", async ({ app, page }) => {
  await app.upload([plan(manyUpdates(3000))]);
  await expect(page.locator(".list-count")).toHaveText("3,000 items");
  await page.getByRole("listbox").evaluate((list) => (list.scrollTop = list.scrollHeight));
  await app.items.filter({ hasText: "n2999" }).click();
  await expect(app.row("size").locator("td.right")).toHaveText("2999");
  expect(await app.items.count()).toBeLessThan(60);
});

test.describe("ignoring", () => {
  const tags = (value: string) => ({ tags: { "aws:team": value, b: value, c: value } });
  test.beforeEach(({ app }) => app.upload([plan([{ name: "web", before: tags("old"), after: tags("new") }])]));

  test("a key such as aws:team needs no quotes, and what is no path gets a message", async ({ app, page }) => {
    await app.ignore("tags[");
    await expect(page.getByRole("alert")).toContainText("cannot be read as a path");
    await expect(page.locator(".ignored")).toHaveCount(0);
    await app.ignore("tags.aws:team");
    await expect(app.row("aws:team")).toBeHidden();
    await expect(page.getByRole("alert")).toBeHidden();
  });

  test("the ignored paths are in the toolbar, and can be cleared", async ({ app, page }) => {
    for (const path of ["tags.b", "tags.c"]) await app.ignore(path);
    await page.keyboard.press("Escape");
    await expect(page.locator(".filters .ignored")).toHaveText(["Ignoring tags.b", "Ignoring tags.c"]);
    await app.button("Ignore nothing").click();
    await expect(app.detail.locator(".change")).toHaveCount(3);
  });

  test("a double click ignores one path", async ({ app, page }) => {
    await app.button("Ignore tags.b").dblclick({ delay: 300 });
    await expect(app.row("b")).toBeHidden();
    await expect(page.locator(".ignored")).toHaveCount(1);
  });
});

test("the filter of a shared change ends when its path is ignored", async ({ app, page }) => {
  const retag = (name: string) => ({ name, before: { team: "red" }, after: { team: "blue" } });
  await app.upload([plan([retag("a"), retag("b"), { name: "c", before: { size: 1 }, after: { size: 2 } }])]);
  await page.locator(".groups .group").click();
  await expect(app.items).toHaveCount(2);
  await app.ignore("team");
  await expect(app.items).toHaveCount(3);
  await expect(app.button("Clear filters")).toBeHidden();
});

test("the words of a checkbox in the Noise menu toggle it", async ({ app, page }) => {
  await app.upload([plan([{ name: "web", before: { size: 1 }, after: { size: 2 } }])]);
  await app.button(/^Noise/).click();
  await page.getByText("Fold noise in the rows").click({ delay: 100 });
  await expect(page.getByLabel("Fold noise in the rows")).not.toBeChecked();
});

test("the Module menu counts replacements apart from destroys", async ({ app, page }) => {
  const change = (name: string, actions: string[]) => ({ name, module: "module.app", actions, before: { size: 1 } });
  await app.upload([
    plan([change("a", ["delete"]), change("b", ["delete", "create"]), change("c", ["create", "delete"])]),
  ]);
  await app.button("Module").click();
  await expect(page.locator("#module-menu .action")).toHaveText(["1 to destroy", "2 to replace"]);
});
