import { expect, type Locator, type Page } from "@playwright/test";
import { readdirSync } from "node:fs";
import { FILE_INPUT, FINDING } from "./main-job.ts";
import { fixturePath } from "./paths.ts";
import type { Upload } from "./plans.ts";

/** The parts of the page, and what a user does to it. Whatever starts an analysis waits until it is shown. */
export class App {
  readonly chips: Locator;
  readonly findings: Locator;
  readonly items: Locator;
  readonly itemNames: Locator;
  readonly detail: Locator;
  /** The address of the selected resource. */
  readonly selected: Locator;
  readonly search: Locator;
  readonly dialog: Locator;

  constructor(readonly page: Page) {
    this.chips = page.locator(".chip");
    this.findings = page.locator(FINDING);
    this.items = page.getByRole("option");
    this.itemNames = page.locator(".item-name");
    this.detail = page.locator("#detail");
    this.selected = this.detail.locator(".detail-title h3");
    this.search = page.getByRole("searchbox");
    this.dialog = page.getByRole("dialog");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The selected resource's row with this name. */
  row(name: string): Locator {
    return this.detail.locator("tr", { has: this.page.locator(".row-label").getByText(name, { exact: true }) });
  }

  version(label: string): Locator {
    return this.page.locator(".versions").getByLabel(label, { exact: true });
  }

  async open(address = "./"): Promise<void> {
    await this.page.goto(address);
    await expect(this.page.getByRole("banner")).toBeVisible();
  }

  async analysing(action: () => Promise<unknown>): Promise<void> {
    await this.page.evaluate(() => {
      performance.clearMarks("plandiff:shown");
    });
    await action();
    await this.page.waitForFunction(() => performance.getEntriesByName("plandiff:shown").length > 0);
  }

  async upload(files: Upload[] | string[]): Promise<void> {
    await this.analysing(() => this.page.locator(FILE_INPUT).setInputFiles(files));
  }

  /** The files of a folder in tests/fixtures/runs, in the order of their names. */
  async uploadRun(name: string): Promise<void> {
    await this.upload(readdirSync(fixturePath("runs", name)).map((file) => fixturePath("runs", name, file)));
  }

  async example(title: string): Promise<void> {
    await this.analysing(() => this.page.getByRole("button", { name: title }).click());
  }

  /** Through the real clipboard, into whatever has the focus. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.analysing(() => this.page.keyboard.press("ControlOrMeta+V"));
  }

  async drop(name: string, text: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.page.locator(".top-bar").dispatchEvent("drop", { dataTransfer });
  }

  /** Types a path into the Noise menu, which stays open. */
  async ignore(path: string): Promise<void> {
    const field = this.page.getByLabel("Ignore a path");
    if (await field.isHidden()) await this.button(/^Noise/).click();
    await field.fill(path);
    await field.press("Enter");
  }

  /** What an action puts on the clipboard. */
  async copied(action: () => Promise<unknown>): Promise<string> {
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await action();
    await expect.poll(read).not.toBe("");
    return read();
  }

  async openShare(): Promise<void> {
    await this.button("Share").click();
    await this.#prepared();
  }

  /** The buttons may change places when the report is ready, so none is looked up before. */
  async #prepared(): Promise<void> {
    await expect(this.button("Copy link")).toBeEnabled();
  }

  /** From the open Share dialog. Returns the path of the file. */
  async saveReport(): Promise<string> {
    await this.#prepared();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Save report file").click()]);
    return download.path();
  }

  /** From the open Share dialog. */
  async link(): Promise<string> {
    await this.#prepared();
    return this.copied(() => this.button("Copy link").click());
  }
}

/** The titles of the one-click examples. */
export const EXAMPLE = {
  pullRequest: "Which edit destroys what",
  blockedPlan: "Why the count is unknown",
  pastedPiece: "Is this change real?",
  staleArn: "The error blames the wrong resource",
};
