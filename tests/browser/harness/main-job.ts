import { expect, type Page } from "@playwright/test";
import { fixturePath } from "./paths.ts";

/** A real failed apply, whose error blames another resource than the culprit. */
export const MAIN_JOB = {
  files: ["plan.json", "apply.log", "versions.txt"].map((name) =>
    fixturePath("cases/batch-job-definition-stale-arn", name),
  ),
  culprit: "aws_batch_job_definition.render",
};

export const FILE_INPUT = "input[type=file][multiple]";
export const FINDING = "article.finding";

/** Gives the open page a plan, its apply log and the versions, and expects the first finding to name the culprit. */
export async function runMainJob(page: Page): Promise<void> {
  await page.locator(FILE_INPUT).first().setInputFiles(MAIN_JOB.files);
  await expectMainJobResult(page);
}

export async function expectMainJobResult(page: Page): Promise<void> {
  await expect(page.locator(FINDING).first()).toContainText(MAIN_JOB.culprit);
  await expect.poll(() => page.evaluate(() => performance.getEntriesByName("plandiff:shown").length)).not.toBe(0);
}
