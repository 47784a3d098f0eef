import { expect, test } from "./harness/index.ts";
import { plan } from "./harness/plans.ts";

const SAME = {
  policy: '{"Statement":[{"Sid":"R\\u0026D","Condition":"a\\u003eb"}]}',
  script: Array.from({ length: 400 }, (_, line) => `echo step-${line}`).join("\n"),
  tags: { "aws:team": "payments" },
};
const IDLE = { engine: "postgres" };

test.beforeEach(({ app }) =>
  app.upload([
    plan([
      { name: "other", before: { size: 1 }, after: { size: 2 } },
      { name: "web", before: { ...SAME, size: 1 }, after: { ...SAME, size: 2 } },
      { name: "idle", actions: ["no-op"], before: IDLE, after: IDLE },
    ]),
  ]),
);

test("decoded values and printed paths are found, unfolded and marked", async ({ app }) => {
  for (const [words, row] of [
    ["r&d", "Sid"],
    ["a>b", "Condition"],
    ['tags["aws:team"]', "aws:team"],
    ["policy.Statement[0].Sid", "Sid"],
  ] as const) {
    await app.search.fill(words);
    await expect(app.itemNames).toHaveText(["demo_thing.web"]);
    await expect(app.row(row)).toHaveClass(/matching/);
  }
  await app.search.fill("PAYM");
  await expect(app.detail.locator(".match")).toHaveText(["paym", "paym"]);
  await app.search.clear();
  await expect(app.row("aws:team")).toBeHidden();
});

test("a match far down a fold is brought into view", async ({ app }) => {
  await app.search.fill("step-350");
  await expect(app.detail.locator(".match").first()).toBeInViewport();
  await expect(app.search).toBeFocused();
});

test("matches among unchanged resources are offered", async ({ app }) => {
  await app.search.fill("postgres");
  await app.button("Also found in 1 unchanged resource").click();
  await expect(app.selected).toHaveText("demo_thing.idle");
  await expect(app.row("engine").locator(".match").first()).toHaveText("postgres");
});
