import { createHash } from "node:crypto";
import { inflateSync } from "node:zlib";
import { EXAMPLE, expect, test } from "./harness/index.ts";
import { inconsistency, plan, textFile } from "./harness/plans.ts";

const resize = (name: string) => ({ name, before: { label: "red" }, after: { label: "blue" } });
const FAILURE = [
  plan([resize("web"), resize("bystander")]),
  textFile("apply.log", inconsistency("demo_thing.web", ".label", "blue", "green")),
];

function reportIn(link: string): string {
  return inflateSync(Buffer.from(/#r1=([\w-]+)/.exec(link)?.[1] ?? "", "base64url")).toString();
}

test("a link opens the same finding and rows in a fresh profile, marked as shared", async ({ app, recipient }) => {
  await app.example(EXAMPLE.staleArn);
  await app.openShare();
  const link = await app.link();
  expect(link.length).toBeLessThan(3000);
  await expect(app.dialog).toContainText(`${link.length.toLocaleString("en")} characters`);

  const other = await recipient(link);
  await expect(other.page.locator(".shared")).toContainText("Shared report");
  for (const part of [".verdict", ".symptom", ".chain", "#detail .change"]) {
    await expect(other.page.locator(part)).toHaveText(await app.page.locator(part).allTextContents());
  }
  await other.page.locator(".chain a").last().click();
  await other.page.reload();
  await expect(other.selected).toHaveText("aws_lambda_function.submitter");
});

test("the preview is exactly what the link holds, in the scope that was chosen", async ({ app, page }) => {
  await app.upload(FAILURE);
  await app.openShare();
  await page.getByText("Show exactly what is shared").click();
  const narrow = reportIn(await app.link());
  expect(JSON.parse(await page.locator(".exact").innerText())).toEqual(JSON.parse(narrow));
  expect(narrow).not.toContain("bystander");
  await page.getByLabel("All differences").check();
  expect(reportIn(await app.link())).toContain("bystander");
});

test("the report can be seen as its readers will, before it is shared", async ({ app, page, context }) => {
  await app.upload(FAILURE);
  await app.openShare();
  const [tab] = await Promise.all([context.waitForEvent("page"), page.getByText("See it as its readers will").click()]);
  await expect(tab.locator(".item-name")).toHaveText(["demo_thing.web"]);
});

test("account ids can be replaced with stand-ins", async ({ app, page }) => {
  const role = (name: string) => ({ role: `arn:aws:iam::739218465013:role/${name}` });
  await app.upload([plan([{ name: "web", before: role("old"), after: role("new") }])]);
  await app.openShare();
  expect(reportIn(await app.link())).toContain("739218465013");
  await page.getByLabel("Replace account ids").check();
  expect(reportIn(await app.link())).not.toContain("739218465013");
});

test("a link can point at one finding", async ({ app, recipient }) => {
  const errors = ["one", "two"].map((name) => inconsistency(`demo_${name}.x`, `.${name}`, name, `${name}!`));
  await app.upload([textFile("apply.log", errors.join("\n"))]);
  await app.button("Share finding 2").click();
  const link = await app.link();
  expect(link).toMatch(/&finding=2$/);
  const other = await recipient(link);
  await expect(other.findings.nth(1)).toBeFocused();
  await expect(other.findings.nth(1).locator(".symptom")).toBeInViewport();
});

test("a long link gets a warning, and the report file opens again", async ({ app, page }) => {
  const digest = (n: number) => createHash("sha256").update(String(n)).digest().join(" ");
  const changes = Array.from({ length: 200 }, (_, n) => ({ ...resize(`n${n}`), after: { label: digest(n) } }));
  await app.upload([plan(changes)]);
  await app.openShare();
  await expect(app.dialog.locator(".warning")).toContainText("chat");
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Save report file").click()]);

  await app.open();
  await app.upload([await download.path()]);
  await expect(page.locator(".shared")).toBeVisible();
  await expect(page.locator(".list-count")).toHaveText("200 items");
});

test("the report can be copied as Markdown", async ({ app }) => {
  await app.upload(FAILURE);
  await app.openShare();
  expect(await app.copied(() => app.button("Copy Markdown").click())).toContain("`demo_thing.web");
});

test("text after a link is tolerated; a cut-off or newer link is explained", async ({ app, recipient }) => {
  await app.upload(FAILURE);
  await app.openShare();
  const link = await app.link();
  await expect((await recipient(`${link}).`)).findings).toHaveCount(1);
  await expect((await recipient(link.slice(0, -60))).page.getByRole("alert")).toContainText(/cut (off|short)/);
  await expect((await recipient(link.replace("#r1=", "#r2="))).page.getByRole("alert")).toContainText("newer");
});

test("a new input takes the place of a shared report, and Back returns to it", async ({ app, recipient }) => {
  await app.upload(FAILURE);
  await app.openShare();
  const other = await recipient(await app.link());
  await expect(other.findings).toHaveCount(1);
  await other.upload([plan([resize("mine")])]);
  await expect(other.itemNames).toHaveText(["demo_thing.mine"]);
  expect(other.page.url()).not.toContain("#");
  await other.page.goBack();
  await expect(other.findings).toHaveCount(1);
});

test("opening a link over one's own inputs loses none of them", async ({ app, page }) => {
  await app.upload(FAILURE);
  await app.openShare();
  await page.goto(await app.link());
  await expect(app.chips).toHaveText([/Shared link/]);
  await page.goBack();
  await expect(app.chips).toHaveText([/plan\.json/, /apply\.log/]);
  await expect(app.items).toHaveCount(2);
});
