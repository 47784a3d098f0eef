// The first screen has one example for each job.
import { EXAMPLE, expect, test } from "./harness/index.ts";

test("the four jobs are in view without scrolling", async ({ app: { page } }) => {
  await expect(page.locator(".example-job")).toHaveText([
    "A failed apply",
    "A pull request",
    "A blocked plan",
    "A pasted piece",
  ]);
  await expect(page.getByRole("button", { name: EXAMPLE.pastedPiece })).toBeInViewport();
});

test("the pull request names the edited line, and the change that no edit explains", async ({ app, page }) => {
  await app.example(EXAMPLE.pullRequest);
  await expect(page.locator(".edit-group.changing")).toContainText("variables.tf:11");
  await expect(page.locator(".edit-group.unexplained")).toContainText("aws_cloudwatch_log_group.flow");
});

test("the blocked plan names the key that is not made yet", async ({ app, page }) => {
  await app.example(EXAMPLE.blockedPlan);
  await expect(page.locator(".findings")).toContainText("aws_kms_key.orders");
});

test("the pasted piece names the resource that it fights with", async ({ app, page }) => {
  await app.example(EXAMPLE.pastedPiece);
  await expect(page.locator("#cause-1")).toContainText("aws_vpc_security_group_ingress_rule");
});

test("a piece of plan text has nothing to be asked", async ({ app }) => {
  await app.example(EXAMPLE.pastedPiece);
  await expect(app.selected).toHaveText("aws_security_group.app");
  await expect(app.button("Ask the plan")).toBeHidden();
});
