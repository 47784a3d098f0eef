// What becomes of the inputs, and of what was said about them, as the user goes on.
import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { type App, EXAMPLE, expect, test } from "./harness/index.ts";
import { MAIN_JOB } from "./harness/main-job.ts";
import { inconsistency, plan, planJson, textFile } from "./harness/plans.ts";

const [PLAN = "", LOG = "", VERSIONS = ""] = MAIN_JOB.files;
const RETAG = { name: "web", before: { tags: { Team: "red" } }, after: { tags: { Team: "blue" } } };
const ERROR = inconsistency("demo_thing.web", ".label", "blue", "green");
/** Long enough for an analysis to finish between the press and the release. */
const SLOW_CLICK = { delay: 600 };

/** Holds back the answers to some requests, until the function that it returns is called. */
async function hold(page: Page, pattern: string): Promise<() => void> {
  let release: () => void = () => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

async function typeVersion(app: App, label: string, version: string): Promise<void> {
  await app.version(label).fill(version);
  await app.analysing(() => app.version(label).press("Enter"));
}

test.describe("what was said about the inputs", () => {
  test("a typed version ends with its plan, although another input stays", async ({ app, page }) => {
    await app.upload([PLAN, VERSIONS]);
    await typeVersion(app, "aws", "5.99.1");
    await expect(page.locator(".versions")).toContainText("what was typed");
    await app.analysing(() => app.button("Remove plan.json").click());
    await app.upload([PLAN]);
    await expect(app.version("aws")).toHaveValue("5.45.0");
    await expect(app.findings.first()).toContainText("Before apply");
  });

  test("a typed version stays when a long text is pasted into its field", async ({ app }) => {
    await app.upload([LOG]);
    await typeVersion(app, "aws", "5.44.0");
    await app.paste(readFileSync(PLAN, "utf8"));
    await expect(app.chips).toHaveCount(2);
    await expect(app.version("aws")).toHaveValue("5.44.0");
  });

  test("a typed version stays when a wrong plan is replaced, and through Undo", async ({ app }) => {
    await app.upload([plan([RETAG], "wrong.json"), textFile("apply.log", readFileSync(LOG, "utf8"))]);
    await typeVersion(app, "aws", "5.44.0");
    await app.analysing(() => app.button("Remove wrong.json").click());
    await app.upload([PLAN]);
    await expect(app.version("aws")).toHaveValue("5.44.0");

    await app.analysing(() => app.button("Remove plan.json").click());
    await typeVersion(app, "aws", "5.43.0");
    await app.analysing(() => app.button("Undo").click());
    await expect(app.chips).toHaveCount(2);
    await expect(app.version("aws")).toHaveValue("5.43.0");
  });

  test("a typed version stays when a cut error is replaced by the whole", async ({ app }) => {
    const log = readFileSync(LOG, "utf8");
    await app.paste(log.slice(0, log.indexOf("cty.StringVal") + 20));
    await typeVersion(app, "aws", "5.44.0");
    await app.analysing(() => app.button("Remove Pasted text").click());
    await app.paste(log);
    await expect(app.version("aws")).toHaveValue("5.44.0");
  });

  test("a typed version ends with its failure, although another input stays", async ({ app, page }) => {
    await app.upload([LOG, VERSIONS]);
    await typeVersion(app, "aws", "5.99.1");
    await app.analysing(() => app.button("Remove apply.log").click());
    await app.paste(inconsistency("aws_instance.web", ".ami", "a", "b").replace("example/demo", "hashicorp/aws"));
    await expect(app.version("aws")).toHaveValue("5.45.0");
    await expect(page.locator(".versions")).not.toContainText("what was typed");
  });

  test("an ignored path ends at Start over", async ({ app }) => {
    await app.upload([plan([RETAG])]);
    await app.ignore("tags.Team");
    await expect(app.row("Team")).toBeHidden();
    await app.analysing(() => app.button("Start over").click());
    await app.upload([plan([RETAG])]);
    await expect(app.row("Team")).toBeVisible();
    await expect(app.button("Stop ignoring tags.Team")).toBeHidden();
  });
});

test.describe("an example", () => {
  test("shows that it is loading, is marked, and gives way to the user's own input", async ({ app, page }) => {
    const release = await hold(page, "**/samples/**");
    await app.button(new RegExp(EXAMPLE.staleArn)).click();
    await expect(app.button(new RegExp(EXAMPLE.staleArn))).toContainText("Loading…");
    release();
    await expect(page.locator(".example-notice")).toContainText(`Example: ${EXAMPLE.staleArn}`);
    await app.paste(ERROR);
    await expect(app.chips).toHaveText([/Pasted text/]);
    await expect(page.locator(".example-notice")).toBeHidden();
  });

  test("never deletes what was pasted while it loaded", async ({ app, page }) => {
    const release = await hold(page, "**/samples/**");
    await app.button(new RegExp(EXAMPLE.staleArn)).click();
    await app.paste(ERROR);
    const arrived = page.waitForEvent("requestfinished", (request) => request.url().endsWith("apply.log"));
    release();
    await arrived;
    await app.upload([plan([RETAG])]);
    await expect(app.chips).toHaveText([/Pasted text/, /plan\.json/]);
  });
});

test.describe("nothing is lost", () => {
  for (const [state, cut, close] of [
    ["whole", 0, "Close report"],
    ["cut off", 60, "Remove Shared link"],
  ] as const) {
    test(`closing a link that is ${state} brings back the inputs that it covered`, async ({ app, page }) => {
      await app.upload([plan([RETAG]), textFile("apply.log", ERROR)]);
      await app.openShare();
      const link = await app.link();
      await app.analysing(() => page.goto(link.slice(0, link.length - cut)));
      await expect(app.chips).toHaveText([/Shared link/]);
      await app.button(close).click();
      await expect(app.chips).toHaveText([/plan\.json.*plan/, /apply\.log.*1 error/]);
      await expect(app.findings).toHaveCount(1);
      expect(page.url()).not.toContain("#");
    });
  }

  test("removing a chip and Start over can be undone, with what was typed", async ({ app }) => {
    await app.upload(MAIN_JOB.files);
    await typeVersion(app, "aws", "5.44.0");
    await app.analysing(() => app.button("Remove apply.log").click());
    await app.analysing(() => app.button("Start over").click());
    await expect(app.chips).toHaveCount(0);
    await expect(app.button("Undo")).toBeFocused();
    await app.analysing(() => app.button("Undo").click());
    await expect(app.chips).toHaveText([/plan\.json/, /versions\.txt/]);
    await app.analysing(() => app.button("Undo").click());
    await expect(app.chips).toHaveText([/plan\.json/, /apply\.log/, /versions\.txt/]);
    await expect(app.version("aws")).toHaveValue("5.44.0");
    await expect(app.button("Undo")).toBeHidden();
  });

  test("a double click removes one chip", async ({ app }) => {
    await app.upload(["a.txt", "b.txt", "c.txt"].map((name) => textFile(name, ERROR)));
    await app.button("Remove a.txt").dblclick({ delay: 200 });
    await expect(app.chips).toHaveText([/b\.txt/, /c\.txt/]);
  });

  test("a reload asks first if there are inputs, and not for an example", async ({ app, page }) => {
    const questions: string[] = [];
    page.on("dialog", (dialog) => {
      questions.push(dialog.type());
      void dialog.dismiss();
    });
    await app.example(EXAMPLE.staleArn);
    await page.reload();
    await page.getByRole("textbox").click();
    await app.upload([plan([RETAG])]);
    expect(questions).toEqual([]);
    await page.evaluate(() => {
      location.reload();
    });
    await expect.poll(() => questions).toEqual(["beforeunload"]);
    await expect(app.chips).toHaveCount(1);
  });

  test("the page shows before the app has loaded, and keeps what is dropped on it", async ({ app, page }) => {
    const release = await hold(page, "**/app.wasm");
    await page.reload();
    await expect(page.getByRole("heading", { name: "Find out why it changes, or why it failed" })).toBeVisible();
    await app.drop("early.json", planJson([RETAG]));
    await expect(page.getByRole("status")).toContainText("Got it");
    release();
    await expect(app.chips).toHaveText([/early\.json.*plan/]);
    await expect(page.locator("#loading")).toHaveCount(0);
  });
});

test.describe("a report file", () => {
  /** Shares a plan of one resource, and leaves the page empty. */
  async function shared(app: App, name: string) {
    await app.upload([plan([{ ...RETAG, name }])]);
    await app.openShare();
    const [link, file] = [await app.link(), textFile(`${name}.json`, readFileSync(await app.saveReport(), "utf8"))];
    await app.page.keyboard.press("Escape");
    await app.analysing(() => app.button("Start over").click());
    return { link, file };
  }

  test("comes back when a link or a second report over it is closed", async ({ app }) => {
    const [first, second] = [await shared(app, "first"), await shared(app, "second")];
    await app.upload([first.file]);
    for (const cover of [() => app.paste(second.link), () => app.upload([second.file])]) {
      await cover();
      await expect(app.selected).toHaveText("demo_thing.second");
      await app.button("Close report").click();
      await expect(app.selected).toHaveText("demo_thing.first");
    }
  });

  test("comes back with Undo after stray pastes, which are kept too", async ({ app }) => {
    await app.upload([(await shared(app, "web")).file]);
    await app.paste("lunch?");
    await app.paste(ERROR);
    await app.button("Undo").click();
    await expect(app.chips).toHaveText([/web\.json.*shared report/]);
    await app.button("Close report").click();
    await expect(app.chips).toHaveCount(2);
  });

  test("is taken in place of a cut link, over the inputs that are loaded", async ({ app, page }) => {
    const { link, file } = await shared(app, "theirs");
    await app.paste(ERROR);
    await app.analysing(() => page.goto(link.slice(0, -60)));
    await expect(page.getByRole("alert")).toContainText("cut off");
    await app.upload([file]);
    await expect(app.selected).toHaveText("demo_thing.theirs");
    await app.button("Close report").click();
    await expect(app.chips).toHaveText([/Pasted text.*1 error/]);
  });
});

test.describe("leaving a field", () => {
  test("a version field does not swallow the next click", async ({ app, page }) => {
    await app.upload(MAIN_JOB.files);
    await app.version("aws").fill("5.99.1");
    await app.findings.first().locator(".chain a").first().click(SLOW_CLICK);
    await expect(page.locator(".versions")).toContainText("what was typed");
    await expect(app.row("arn")).toBeFocused();

    await app.version("aws").fill("5.44.0");
    const details = app.findings.first().getByRole("button", { name: "Details" });
    await app.analysing(() => details.click(SLOW_CLICK));
    await expect(details).toHaveAttribute("aria-expanded", "false");
  });

  test("a version field does not swallow the next keys", async ({ app, page }) => {
    await app.upload([LOG]);
    await app.button("1 more version").click();
    await app.version("Terraform").fill("1.5.7");
    await app.analysing(() => page.keyboard.press("Tab").then(() => page.keyboard.type("5.4")));
    await page.keyboard.type("5.0");
    await expect(app.version("aws")).toHaveValue("5.45.0");
  });

  test("the paste box does not swallow the next click", async ({ app, page }) => {
    await app.upload([plan([RETAG, { ...RETAG, name: "api" }])]);
    await page.locator("textarea").fill("Terraform v1.5.7");
    await app.items.filter({ hasText: "api" }).click(SLOW_CLICK);
    await expect(app.chips).toHaveText([/plan\.json/, /Typed text/]);
    await expect(app.selected).toHaveText("demo_thing.api");
    await expect(page.locator("textarea")).toHaveValue("");
  });
});

test.describe("version fields", () => {
  const PROVIDERS = ["aws", "tls", "helm", "local", "null", "random", "time"];
  const OUTPUT = `Terraform v1.5.7\non linux_amd64\n${PROVIDERS.map((name) => `+ provider registry.terraform.io/hashicorp/${name} v5.45.0`).join("\n")}`;

  test("version output that is pasted into one is read", async ({ app }) => {
    await app.upload([LOG]);
    await typeVersion(app, "aws", "1.0.0");
    await app.paste(OUTPUT.split("\n").slice(0, 3).join("\n"));
    await expect(app.version("aws")).toHaveValue("5.45.0");
    await expect(app.chips.last()).toContainText("Terraform 1.5.7");
  });

  test("only those that matter to the findings are shown, and the others on request", async ({ app, page }) => {
    await app.upload([LOG]);
    await app.paste(OUTPUT);
    await expect(page.locator(".versions label")).toHaveText(["aws"]);
    await app.button("7 more versions").click();
    await expect(page.locator(".versions label")).toHaveCount(8);
  });
});
