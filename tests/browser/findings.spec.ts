import { type App, EXAMPLE, expect, fixturePath, test } from "./harness/index.ts";
import { MAIN_JOB } from "./harness/main-job.ts";
import { inconsistency, manyUpdates, plan, textFile } from "./harness/plans.ts";

for (const [open, resource, issue] of [
  [(app: App) => app.example(EXAMPLE.staleArn), "aws_batch_job_definition.render", 36894],
  [(app: App) => app.uploadRun("forty-errors"), "aws_instance.", 33690],
  [(app: App) => app.uploadRun("replace-order"), "null_resource.pool", 15512],
  [(app: App) => app.uploadRun("false-to-null"), "aws_lambda_function.", 29777],
] as const) {
  test(`the failure of ${resource} is one finding, with blame, a remedy and its upstream issue`, async ({ app }) => {
    await open(app);
    const finding = app.findings.and(app.page.locator(".reported"));
    await expect(finding).toHaveCount(1);
    await expect(finding.locator(".verdict")).toContainText(resource);
    await expect(finding.getByRole("heading", { name: "Whose bug is it?" })).toBeVisible();
    await expect(finding.locator(".unblock li").first()).toBeVisible();
    await expect(finding.locator(`a[href$="/issues/${issue}"]`)).toHaveAttribute("rel", "noopener noreferrer");
  });
}

test("the two values stand side by side, with the characters that differ marked", async ({ app }) => {
  await app.example(EXAMPLE.staleArn);
  const symptom = app.findings.first().locator(".symptom");
  await expect(symptom.locator("td.left")).toContainText("job-definition/render:2");
  await expect(symptom.locator("td.right")).toContainText("job-definition/render:3");
  await expect(symptom.locator("mark")).toHaveText(["2", "3"]);
});

test("the chain runs from cause to symptom; a node leads to its row, and the row back", async ({ app }) => {
  await app.example(EXAMPLE.staleArn);
  const nodes = app.findings.first().locator(".chain > li");
  await expect(nodes.first()).toContainText(`${MAIN_JOB.culprit}.arn`);
  await expect(nodes.last()).toContainText("aws_lambda_function.submitter");

  await nodes.first().getByRole("link").click();
  await expect(app.selected).toHaveText(MAIN_JOB.culprit);
  await expect(app.row("arn")).toBeFocused();
  await expect(app.row("arn")).toBeInViewport();

  await app.row("arn").getByRole("link", { name: "Finding 1" }).click();
  await expect(app.findings.first().locator(".verdict")).toBeInViewport();
});

test("a finding says what was applied and what failed", async ({ app }) => {
  await app.example(EXAMPLE.staleArn);
  const group = (label: RegExp) => app.page.locator(".standing dt", { hasText: label }).locator("+ dd");
  await expect(group(/applied/i)).toHaveText(MAIN_JOB.culprit);
  await expect(group(/failed/i)).toHaveText("aws_lambda_function.submitter");
});

test("what the next apply would destroy comes above every command", async ({ app, page }) => {
  await app.uploadRun("forty-errors");
  await expect(page.locator(".next-destroys, .snippet").first()).toHaveClass(/next-destroys/);
  await expect(page.locator(".next-destroys")).toContainText("aws_instance.");
});

for (const [destroyed, named, rest] of [
  [20, 20, undefined],
  [30, 4, "and 26 more"],
] as const) {
  test(`of ${destroyed} resources that plan B destroys, a finding names ${named}`, async ({ app, page }) => {
    const updates = manyUpdates(destroyed);
    const deletions = updates.map((change) => ({ ...change, actions: ["delete"], after: null }));
    const error = textFile("error.log", inconsistency("demo_thing.n0000", ".label", "a", "b"));
    await app.upload([plan(updates, "a.json"), plan(deletions, "b.json"), error]);
    const warning = page.locator(".next-destroys").first();
    await expect(warning.locator(".reference")).toHaveCount(named);
    if (rest === undefined) return expect(warning).not.toContainText("more");

    await warning.getByRole("link", { name: rest }).click();
    await expect(page.getByRole("navigation", { name: "Sections" }).locator("[aria-current]")).toHaveText("Plan B");
    await expect(page.getByRole("button", { name: `${destroyed} to destroy` })).toBeInViewport();
  });
}

test("a remedy's command can be copied", async ({ app }) => {
  await app.example(EXAMPLE.staleArn);
  const snippet = app.findings.first().locator(".unblock .snippet").first();
  const copied = await app.copied(() => snippet.getByRole("button").click());
  expect(copied).toContain("terraform ");
  expect(copied).toBe(await snippet.locator("pre").textContent());
});

test("a provider's bug with no known fix comes with a draft report", async ({ app }) => {
  const error = `Error: Provider produced inconsistent result after apply

When applying changes to aws_demo_thing.web, provider "registry.terraform.io/hashicorp/aws" produced an unexpected
new value: .label: was cty.StringVal("Blue"), but now cty.StringVal("blue").`;
  await app.upload([textFile("apply.log", error)]);
  await app.findings.getByText("Report it upstream").click();
  expect(await app.copied(() => app.button("Copy the bug report").click())).toContain("aws_demo_thing");
  await expect(app.findings.locator(".bug-report a")).toHaveAttribute("href", /^https:\/\/github\.com\/.*label/);
});

test("a plan alone warns of the failure before apply", async ({ app }) => {
  await app.upload(MAIN_JOB.files.filter((file) => !file.endsWith("apply.log")));
  await expect(app.findings.first()).toContainText("Before apply");
  await expect(app.findings.first().locator(".verdict")).toContainText(MAIN_JOB.culprit);
});

test("of many findings the first is open, and the rest come on request", async ({ app }) => {
  const errors = Array.from({ length: 60 }, (_, n) => inconsistency(`demo_t${n}.x`, `.a${n}`, `old${n}`, `new${n}`));
  await app.upload([textFile("apply.log", errors.join("\n"))]);
  await expect(app.page.locator(".finding-body")).toHaveCount(1);
  await app.findings.nth(1).getByRole("button", { name: "Details" }).click();
  await expect(app.page.locator(".finding-body")).toHaveCount(2);

  const shown = await app.findings.count();
  await app.button(`Show more findings (${60 - shown} left)`).click();
  await expect(app.findings.nth(shown)).toBeVisible();
});

test("on a phone, a command wraps between its words and never inside an option", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.uploadRun("forty-errors");
  const options = await page
    .locator(".steps pre")
    .evaluateAll((snippets) =>
      snippets.flatMap((snippet) =>
        [...snippet.children]
          .filter((word) => word.textContent.startsWith("-"))
          .map((word) => word.getClientRects().length),
      ),
    );
  expect(new Set(options)).toEqual(new Set([1]));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("running it again is no plain yes if the next apply replaces something", async ({ app, page }) => {
  await app.upload(["plan.json", "apply.log"].map((name) => fixturePath("cases/random-keepers-unknown-map", name)));
  await expect(page.locator(".next-destroys")).toBeVisible();
  await expect(page.locator(".answer", { hasText: "running it again" }).locator(".toned.bad")).toContainText(
    "Yes, but it destroys or replaces 2 resources",
  );
});

test("the places of many errors with one cause are listed a part at a time", async ({ app, page }) => {
  const error = (at: number) => inconsistency(`demo_thing.many[${at}]`, ".image", "", "img-1");
  await app.upload([textFile("apply.log", Array.from({ length: 100 }, (_, at) => error(at)).join("\n"))]);
  await page.getByText("Show their places").click();
  await expect(page.locator(".places li")).toHaveCount(60);
  await app.button("Show more (37 left)").click();
  await expect(page.locator(".places li")).toHaveCount(97);
});
