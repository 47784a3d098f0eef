import { expect, test } from "./harness/index.ts";
import { manyUpdates, plan } from "./harness/plans.ts";

const FIRST = { name: "first", before: { a: 1, b: 1, same: 1, too: 1 }, after: { a: 2, b: 2, same: 1, too: 1 } };

test.beforeEach(({ app }) => app.upload([plan([FIRST, ...manyUpdates(200)])]));

test("j and k move between resources", async ({ app, page }) => {
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await expect(app.selected).toHaveText("demo_thing.n0001");
  await page.keyboard.press("k");
  await expect(app.selected).toHaveText("demo_thing.n0000");
});

test("n and p move between changed rows, and on into the next resource", async ({ app, page }) => {
  for (const [key, row] of [
    ["n", "a"],
    ["n", "b"],
    ["n", "size"],
    ["p", "b"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(app.row(row)).toBeFocused();
  }
});

test("in the list, End reaches an item that was not drawn", async ({ app, page }) => {
  await page.getByRole("listbox").press("End");
  await expect(app.selected).toHaveText("demo_thing.n0199");
  await expect(page.getByRole("option", { selected: true })).toBeInViewport();
  await page.keyboard.press("ArrowUp");
  await expect(app.selected).toHaveText("demo_thing.n0198");
});

test("f unfolds and folds", async ({ app, page }) => {
  await page.keyboard.press("f");
  await expect(app.row("same")).toBeVisible();
  await page.keyboard.press("f");
  await expect(app.row("same")).toBeHidden();
});

test("c copies the address", async ({ app, page }) => {
  expect(await app.copied(() => page.keyboard.press("c"))).toBe("demo_thing.first");
});

test("/ searches, and letters typed there are no shortcuts", async ({ app, page }) => {
  await page.keyboard.press("/");
  await page.keyboard.type("n0123");
  await expect(app.search).toHaveValue("n0123");
  await expect(app.itemNames).toHaveText(["demo_thing.n0123"]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("listbox")).toBeFocused();
});

test("? opens the help sheet, and Escape closes it", async ({ app, page }) => {
  await page.keyboard.press("?");
  await expect(app.dialog).toContainText("Next change");
  await page.keyboard.press("Escape");
  await expect(app.dialog).toBeHidden();
});
