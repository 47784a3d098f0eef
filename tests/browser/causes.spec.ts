import { expect, fixturePath, test } from "./harness/index.ts";
import { type Change, plan } from "./harness/plans.ts";

test("a plan leads with its cause, and a node of the tree opens its row", async ({ app, page }) => {
  await app.uploadRun("needless-replacement");
  await expect(page.locator("h1.headline")).toHaveText("4 changes come from 1 cause. 2 replacements can be avoided.");
  const cause = page.locator("#cause-1");
  await expect(cause.locator(".cause-advice")).toContainText("Remove module.base from the depends_on of module.app");
  const table = cause.locator(".branches .branches .branches .branch", { hasText: "holds data" }).first();
  const address = await table.getByRole("link").innerText();
  await table.getByRole("link").click();
  await expect(app.selected).toHaveText(address);
  await expect(page.locator("#detail .because")).toContainText("which is not read until apply");
});

test("the list is narrowed to one cause, then to another, and widened again", async ({ app, page }) => {
  await app.upload([fixturePath("why", "subnet-inserted-mid-list", "tfplan")]);
  await app.button("Show 10 changes in the list").click();
  await expect(page.locator(".list-count")).toHaveText("10 items matching");
  await page.locator("#cause-2 > summary").click();
  await app.button("Show 4 changes in the list").click();
  await expect(page.locator(".list-count")).toHaveText("4 items matching");
  await app.button("from cause 2").click();
  await expect(page.locator(".list-count")).not.toContainText("matching");
});

test("a wide fan is folded, and its fold leads to the list", async ({ app, page }) => {
  await app.upload([fixturePath("why", "security-groups-into-module", "tfplan")]);
  await page.locator("#cause-2 > summary").click();
  await page.locator("#cause-2 .branch-fold").last().click();
  await expect(page.locator(".list-count")).toHaveText("21 items matching");
});

test("the causes of a large plan follow its first rows, a few at a time", async ({ app, page }) => {
  const resize = (at: number): Change => ({ name: `disk${at}`, before: { size: at }, after: { size: at + 1 } });
  await app.upload([plan(Array.from({ length: 400 }, (_, at) => resize(at)))]);
  await expect(page.locator("h1.headline")).toHaveText("400 changes come from 400 causes.");
  await expect(page.locator("#detail .because")).toHaveText("Because its size changes.");
  await app.button("Show more causes (392 left)").click();
  await expect(page.locator(".cause")).toHaveCount(16);
});
