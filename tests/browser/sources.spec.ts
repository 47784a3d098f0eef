import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type App, expect, test } from "./harness/index.ts";
import { type Change, manyUpdates, plan, textFile } from "./harness/plans.ts";

const FAULTY_LINE = "RENDER_JOB = aws_batch_job_definition.render.arn";

async function dropFailedRun(app: App): Promise<void> {
  const folder = resolve(import.meta.dirname, "../../samples/stale-arn");
  const files = ["tfplan", "apply.log"].map((name) => ({ name, bytes: [...readFileSync(resolve(folder, name))] }));
  const dataTransfer = await app.page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, files);
  await app.analysing(() => app.page.locator(".top-bar").dispatchEvent("drop", { dataTransfer }));
}

test("a dropped tfplan and its log show the line at fault", async ({ app }) => {
  await dropFailedRun(app);
  const source = app.findings.first().locator(".chain .source").last();
  await expect(source.locator("figcaption")).toHaveText(/^main\.tf:\d+$/);
  await expect(source.locator("mark")).toHaveText(FAULTY_LINE);
  expect(await source.locator(".source-line").count()).toBeGreaterThan(1);
  await expect(app.findings.first().getByText("inferred")).toHaveCount(0);
});

test("a shared link has the source lines only by choice", async ({ app, page }) => {
  const share = async (withLines: boolean) => {
    await app.open();
    await dropFailedRun(app);
    await app.button("Share").click();
    await page.getByLabel("Include the source lines").setChecked(withLines);
    const link = await app.copied(() => app.button("Copy link").click());
    await page.goto("about:blank");
    await app.open(link);
    await expect(page.locator(".chain figcaption").last()).toHaveText(/^main\.tf:\d+$/);
  };
  await share(false);
  await expect(page.locator(".source-line")).toHaveCount(0);
  await share(true);
  await expect(page.locator(".chain mark").last()).toHaveText(FAULTY_LINE);
});

test("the findings of a large plan with sources follow its first rows", async ({ app, page }) => {
  const image: Change = { name: "image", actions: ["create"], after: {}, after_unknown: { id: true } };
  const user: Change = { name: "user", actions: ["create"], after: { image: "" } };
  const others = manyUpdates(400);
  const sources = [
    'resource "demo_thing" "image" {}',
    'resource "demo_thing" "user" { image = demo_thing.image.id }',
    ...others.map(({ name }, size) => `resource "demo_thing" "${name}" { size = ${size} }`),
  ];
  for (const round of ["first", "again"]) {
    const headlines = await page.evaluateHandle(() => {
      const seen = new Set<string>();
      const note = () => seen.add(document.querySelector(".findings h1")?.textContent ?? "");
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
      return seen;
    });
    await app.upload([plan([image, user, ...others]), textFile("main.tf", sources.join("\n"))]);
    await expect(app.findings, round).toContainText(["demo_thing.user"]);
    await expect(page.locator(".cause").first()).toBeVisible();
    await expect(app.selected).toBeVisible();
    const seen = (await headlines.evaluate((seen) => [...seen])).filter(Boolean);
    expect(seen).toEqual([expect.stringMatching(/^Not yet checked/), expect.stringMatching(/^Applying this plan/)]);
    await app.analysing(() => app.button("Start over").click());
  }
});

for (const step of ["@", 'upper("${@}")', "[for it in [@] : it][0]", 'try(merge({ a = @ }, {}).a, "")']) {
  test(`a chain of 2,000 locals made by ${step} ends at the limit, and not at the worker's stack`, async ({ app }) => {
    const locals = Array.from({ length: 2000 }, (_, at) => `l${at + 1} = ${step.replace("@", `local.l${at}`)}`);
    const sources = `resource "demo_thing" "user" { image = local.l2000 }\nlocals {\nl0 = "a"\n${locals.join("\n")}\n}`;
    await app.upload([
      plan([{ name: "user", before: { image: "b" }, after: { image: "A" } }]),
      textFile("main.tf", sources),
    ]);
    await expect(app.page.locator(".findings")).toContainText("400");
    await expect(app.selected).toContainText("demo_thing.user");
  });
}
