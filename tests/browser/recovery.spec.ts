import { expect, test } from "./harness/index.ts";
import { FILE_INPUT } from "./harness/main-job.ts";
import { inconsistency, plan, textFile } from "./harness/plans.ts";

const PLAN = plan([
  { name: "api", before: { size: 1 }, after: { size: 2 } },
  { name: "web", before: { size: 3 }, after: { size: 4 } },
]);
const BUG_REPORT = /^plandiff [\d.]+ \(build \w+\) crashed at \S+\.rs:\d+:\d+$/;

test("long work shows progress, and can be cancelled and tried again", async ({ app, page }) => {
  await app.upload([PLAN]);
  // A file that never ends, for this worker only.
  await page.workers()[0]?.evaluate(() => {
    Blob.prototype.arrayBuffer = () => new Promise(() => undefined);
  });
  await page.locator(FILE_INPUT).setInputFiles(textFile("apply.log", inconsistency("demo_thing.web", ".a", "x", "y")));
  await expect(page.getByRole("progressbar")).toBeVisible();

  await app.button("Cancel").click();
  await expect(page.getByRole("alert")).toContainText("Cancelled");
  await expect(app.chips.last()).toContainText("not read");
  await app.button("Try again").click();
  await expect(app.findings).toHaveCount(1);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a file that cannot be read is named, and the others are analysed", async ({ app, page }) => {
  await app.upload([PLAN]);
  await page.workers()[0]?.evaluate(() => {
    Blob.prototype.arrayBuffer = () => Promise.reject(new Error("gone"));
  });
  await app.upload([textFile("gone.log", "text")]);
  await expect(page.getByRole("alert")).toContainText("gone.log: The browser could not read this file");
  await expect(app.chips).toHaveText([/plan\.json/]);
  await expect(app.items).toHaveCount(2);
});

test("out of memory, the page says so and carries on with the earlier inputs", async ({ app, page }) => {
  await page.route("**/worker.wasm", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: limitMemory(await response.body()) });
  });
  await page.reload();
  await app.upload([PLAN]);
  await page.locator(FILE_INPUT).setInputFiles(textFile("huge.log", "x".repeat(17 << 20)));
  await expect(page.getByRole("alert")).toContainText("ran out of memory");

  await app.items.last().click();
  await expect(app.row("size").locator("td")).toHaveText(["3", "4"]);
  await app.analysing(() => app.button("Remove huge.log").click());
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(app.items).toHaveCount(2);
});

test("a panic is shown with its message and place, and its report holds only the place", async ({ app, page }) => {
  await app.upload([PLAN]);
  // No buffer can be this large, so asking for one panics.
  for (const worker of page.workers()) {
    await worker.evaluate(() => void Object.defineProperty(Blob.prototype, "size", { value: 2 ** 31 }));
  }
  await page.locator(FILE_INPUT).setInputFiles(textFile("apply.log", "Apply complete!"));
  await expect(page.getByRole("alert")).toContainText("The analysis crashed");
  await expect(page.locator(".crash-message")).toHaveText("capacity overflow");
  expect(await app.copied(() => app.button("Copy the bug report").click())).toMatch(BUG_REPORT);
  await expect(app.items).toHaveCount(2);
});

test("a panic of the page itself is shown in the same way", async ({ app, page, guard }) => {
  await page.evaluate(() => {
    document.createElement = () => {
      throw new Error("no more elements");
    };
  });
  await app.button("Keyboard shortcuts").click();
  await expect(page.getByRole("alert")).toContainText("The page crashed");
  await expect(page.locator(".crash-message")).toContainText("no more elements");
  await expect(page.locator(".crash-report")).toHaveText(BUG_REPORT);
  await page.close();
  expect(guard.takeBreaches()).toContain("error: unreachable");
});

/** Rewrites a module's memory section to allow at most 16 MiB, which is 256 pages. */
function limitMemory(wasm: Buffer): Buffer {
  const MEMORY_SECTION = 5;
  for (let start = 8; ;) {
    let [size, body] = [0, start + 1];
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = wasm.readUInt8(body++);
      size |= (byte & 0x7f) << shift;
      more = byte >= 0x80;
    }
    if (wasm[start] === MEMORY_SECTION) {
      const minimum = wasm.subarray(body + 2, body + size);
      const section = Buffer.from([MEMORY_SECTION, size + 2, 1, 1, ...minimum, 0x80, 0x02]);
      return Buffer.concat([wasm.subarray(0, start), section, wasm.subarray(body + size)]);
    }
    start = body + size;
  }
}
