// Back returns to what was showing.
import { EXAMPLE, expect, test } from "./harness/index.ts";
import { plan } from "./harness/plans.ts";

const resized = (size: number) => (name: string) => ({ name, before: { size: 1 }, after: { size } });
const TWO_PLANS = [
  plan(["api", "web-1", "web-2"].map(resized(2)), "a.json"),
  plan(["web-2", "web-1", "api"].map(resized(3)), "b.json"),
];

test("after a “Depends on” link that cleared the filters", async ({ app, page }) => {
  await app.example(EXAMPLE.staleArn);
  await app.search.fill("aws_lambda_function.submitter");
  await expect(app.selected).toHaveText("aws_lambda_function.submitter");
  await app.detail.locator(".relatives").getByRole("link", { name: "aws_batch_job_definition.render" }).click();
  await expect(app.search).toHaveValue("");
  await page.goBack();
  await expect(app.search).toHaveValue("aws_lambda_function.submitter");
  await expect(app.selected).toHaveText("aws_lambda_function.submitter");
  await page.goForward();
  await expect(app.selected).toHaveText("aws_batch_job_definition.render");
  await expect(app.search).toHaveValue("");
});

test("after a cause was shown in the list", async ({ app, page }) => {
  await app.uploadRun("needless-replacement");
  await app.button("Show 4 changes in the list").click();
  await expect(page.locator(".list-count")).toContainText("matching");
  await page.goBack();
  await expect(page.locator("h1.headline")).toBeInViewport();
  await expect(app.button("from cause 1")).toBeHidden();
  await page.goForward();
  await expect(app.button("from cause 1")).toBeVisible();
});

for (const [move, name] of [
  ["a plan tab", "Plan B"],
  ["a swap", "Swap A and B"],
] as const) {
  test(`after ${move}`, async ({ app, page }) => {
    await app.upload(TWO_PLANS);
    await app.search.fill("web");
    await page.locator(".verbs .pill").first().click();
    await app.items.filter({ hasText: "web-2" }).click();
    await expect(app.selected).toHaveText("demo_thing.web-2");

    await app.button(name).or(page.getByRole("link", { name })).click();
    await expect(app.items).toHaveCount(3);
    await page.goBack();
    await expect(app.search).toHaveValue("web");
    await expect(page.locator(".verbs .pill").first()).toHaveAttribute("aria-pressed", "true");
    await expect(app.selected).toHaveText("demo_thing.web-2");
    await expect(app.row("size").locator("td")).toHaveText(["2", "3"]);
    await expect(app.chips).toHaveText([/^Aa\.json/, /^Bb\.json/]);
  });
}

test("after a shared link that covered the inputs", async ({ app, page }) => {
  await app.upload(TWO_PLANS);
  await app.search.fill("web-2");
  await app.openShare();
  const link = await app.link();
  await app.analysing(() => page.goto(link));
  await expect(app.items).toHaveCount(3);
  await page.goBack();
  await expect(app.search).toHaveValue("web-2");
  await expect(app.selected).toHaveText("demo_thing.web-2");
});

test("but not to a position in a plan that has been replaced", async ({ app, page }) => {
  await app.upload([plan(["a", "b", "c"].map(resized(2)), "old.json")]);
  for (const name of ["b", "c"]) await app.items.filter({ hasText: `thing.${name}` }).click();
  await app.analysing(() => app.button("Start over").click());
  await app.upload([plan(["x", "y", "z"].map(resized(2)))]);
  await page.goBack();
  await expect(page).toHaveURL(/\/$/);
  await expect(app.selected).toHaveText("demo_thing.x");
});

test("in Patterns, to the search and the scroll position", async ({ app, page }) => {
  await page.getByRole("link", { name: "Patterns" }).click();
  await app.search.fill("aws");
  await app.button(/^Show more issues/).click();
  const link = page.locator(".issues .issue-subject a").last();
  await link.scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  expect(scrolled).toBeGreaterThan(2000);
  await link.click();
  await expect(page.locator("article.pattern")).toBeInViewport();
  await page.goBack();
  await expect(app.search).toHaveValue("aws");
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(scrolled);
});

test("and the browser's history holds no word of a search", async ({ app, page }) => {
  await app.upload(TWO_PLANS);
  await app.search.fill("web");
  await app.items.filter({ hasText: "web-2" }).click();
  await page.goBack();
  expect(await page.evaluate(() => JSON.stringify([history.state, location.hash]))).not.toContain("web");
});
