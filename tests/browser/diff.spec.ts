import { EXAMPLE, expect, test } from "./harness/index.ts";
import { MAIN_JOB } from "./harness/main-job.ts";
import { plan } from "./harness/plans.ts";

test("null, absent, unknown and sensitive are each named in words", async ({ app }) => {
  await app.upload([
    plan([
      {
        name: "web",
        before: { note: "old", tags: { kept: "1" }, id: "a-1", phrase: "first phrase" },
        after: { note: null, tags: { kept: "1", added: "2" }, phrase: "second phrase" },
        after_unknown: { id: true },
        before_sensitive: { phrase: true },
        after_sensitive: { phrase: true },
      },
    ]),
  ]);
  await expect(app.row("note").locator("td")).toHaveText(['"old"', "null"]);
  await expect(app.row("added").locator("td")).toHaveText(["absent", '"2"']);
  await expect(app.row("id").locator("td")).toHaveText(['"a-1"', "known after apply"]);
  await expect(app.row("phrase").locator("td")).toHaveText(["sensitive", "sensitive"]);
});

test("a replacement names the attribute that forces it", async ({ app }) => {
  const change = { before: { zone: "a", size: 1 }, after: { zone: "b", size: 2 }, replace_paths: [["zone"]] };
  await app.upload([plan([{ name: "web", actions: ["delete", "create"], ...change }])]);
  await expect(app.detail.locator(".symbol")).toHaveText("-/+");
  await expect(app.row("zone")).toContainText("forces replacement");
  await expect(app.row("size")).not.toContainText("forces replacement");
});

test("unchanged rows are folded and counted", async ({ app }) => {
  const same = { a: 1, b: 2, c: 3, d: 4 };
  await app.upload([plan([{ name: "web", before: { ...same, size: 1 }, after: { ...same, size: 2 } }])]);
  await expect(app.row("c")).toBeHidden();
  await app.button(/^4 unchanged/).click();
  await expect(app.row("c").locator("td")).toHaveText(["3", "3"]);
  await app.button(/^4 unchanged/).click();
  await expect(app.row("c")).toBeHidden();
});

test("JSON in a string is compared as a structure", async ({ app }) => {
  const policy = (effect: string) => ({ policy: JSON.stringify({ Version: "2012-10-17", Effect: effect }) });
  await app.upload([plan([{ name: "web", before: policy("Allow"), after: policy("Deny") }])]);
  await expect(app.row("Effect").locator("td")).toHaveText(['"Allow"', '"Deny"']);
});

test("a secret is shown only while it is revealed, and never shared or searched", async ({ app, page }) => {
  const sensitive = { before_sensitive: { phrase: true }, after_sensitive: { phrase: true } };
  const values = { before: { phrase: "CANARY-first" }, after: { phrase: "CANARY-second" } };
  await app.upload([plan([{ name: "web", ...values, ...sensitive }])]);
  expect(await page.content()).not.toContain("CANARY");

  await app.button("Reveal").click();
  await expect(app.row("phrase").locator("td")).toHaveText(['"CANARY-first"', '"CANARY-second"']);
  await app.openShare();
  expect(await app.dialog.textContent()).not.toContain("CANARY");
  expect(await app.copied(() => app.button("Copy Markdown").click())).not.toContain("CANARY");
  await page.keyboard.press("Escape");

  await app.button("Hide").click();
  await expect(app.detail).not.toContainText("CANARY");
  await app.search.fill("canary");
  await expect(app.items).toHaveCount(0);
});

test("a value can be copied whole, though only a part is shown", async ({ app }) => {
  const long = (end: string) => `${"some words ".repeat(2000)}${end}`;
  await app.upload([plan([{ name: "web", before: { text: long("old") }, after: { text: long("new") } }])]);
  await expect(app.row("text").locator(".right .gap").first()).toBeVisible();
  await app.row("text").locator("td.right").hover();
  expect(await app.copied(() => app.button("Copy the right value").click())).toBe(long("new"));
});

test("two plans: a forbidden difference is marked apart from an allowed one", async ({ app }) => {
  const change = { name: "web", actions: ["create"] };
  await app.upload([
    plan([{ ...change, after: { size: 1 }, after_unknown: { id: true } }], "a.json"),
    plan([{ ...change, after: { size: 2, id: "a-1" } }], "b.json"),
  ]);
  await expect(app.row("size").locator(".violation")).toBeVisible();
  await expect(app.row("id")).toContainText("allowed");
  await expect(app.row("id").locator(".violation")).toBeHidden();
});

test("two plans: a new destroy comes first, and each plan can be read alone", async ({ app, page }) => {
  await app.uploadRun("two-plans");
  await expect(app.selected).toHaveText("aws_sns_topic.events");
  await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name: "Plan A" }).click();
  await expect(app.itemNames.filter({ hasText: "aws_s3_bucket.assets" })).toBeVisible();
  await expect(app.itemNames.filter({ hasText: "aws_sns_topic.events" })).toBeHidden();
});

test("two plans: the page says whether the prior state or the planned result differs", async ({ app }) => {
  await app.upload([
    plan([{ name: "web", before: { size: 1 }, after: { size: 2 } }], "a.json"),
    plan([{ name: "web", before: { size: 1 }, after: { size: 3 } }], "b.json"),
  ]);
  await expect(app.button(/^Planned result/)).toContainText("differs");
  await expect(app.button(/^Prior state/)).not.toContainText("differs");
  await app.button(/^Prior state/).click();
  await app.button("Unfold all").click();
  await expect(app.row("size").locator("td")).toHaveText(["1", "1"]);
});

test("a resource leads to what it depends on, and back", async ({ app }) => {
  await app.example(EXAMPLE.staleArn);
  const relatives = (heading: string) => app.detail.locator(".relatives > div", { hasText: heading });
  await app.items.filter({ hasText: "aws_lambda_function.submitter" }).click();
  await relatives("Depends on").getByRole("link", { name: "aws_batch_job_definition.render" }).click();
  await expect(app.selected).toHaveText("aws_batch_job_definition.render");
  await expect(relatives("Used by")).toContainText("aws_lambda_function.submitter");
});

test("of thousands of rows only those near the view are drawn, and scrolling reaches them all", async ({ app }) => {
  const values = (value: number) =>
    Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`k${String(n).padStart(4, "0")}`, value]));
  await app.upload([plan([{ name: "web", before: values(1), after: values(2) }])]);
  await app.detail.scrollIntoViewIfNeeded();
  for (const row of ["1500", "2990", "0020"]) {
    await app.detail.evaluate((detail, row) => {
      detail.scrollTop = (detail.scrollHeight * row) / 3000 - 200;
    }, Number(row));
    await expect(app.row(`k${row}`)).toBeInViewport();
    expect(await app.detail.locator("tr").count()).toBeLessThan(110);
  }
});

test("on a narrow screen the sides are stacked, and nothing is wider than the screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.example(EXAMPLE.staleArn);
  const top = async (side: string) => (await app.findings.locator(`td.${side}`).first().boundingBox())?.y ?? NaN;
  expect(await top("right")).toBeGreaterThan(await top("left"));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("on a narrow screen a value stays in sight where the other side is not shown", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.upload(MAIN_JOB.files.filter((file) => !file.endsWith("apply.log")));
  await expect(app.findings.first().locator("td", { hasText: "job-definition/render:2" })).toBeVisible();
});

test("closing one fold after Unfold all leaves the others open, also far below", async ({ app }) => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`k${n}`, n]));
  const side = (size: number) => ({ first: { ...many, size }, second: { kept: 1, too: 2, size } });
  await app.upload([plan([{ name: "web", before: side(1), after: side(2) }])]);
  await app.button("Unfold all").click();
  await expect(app.row("k0")).toBeVisible();
  await app.button(/^150 unchanged/).click();
  await expect(app.row("k0")).toBeHidden();
  await expect(app.row("kept")).toBeVisible();
});
