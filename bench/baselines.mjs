// What the app is compared with, in the same browser.
import { buildSync } from "esbuild";
import { openWindow } from "./window.mjs";

/** @typedef {{ resource_changes: { address: string }[] }} Plan */

const jsondiffpatch = buildSync({
  stdin: { contents: 'import { diff } from "jsondiffpatch"; globalThis.diff = diff;', resolveDir: import.meta.dirname },
  bundle: true,
  write: false,
}).outputFiles[0]?.text;

/**
 * Milliseconds to read both plans, to parse them, and to parse them and diff their resource changes by address.
 * @param {import("@playwright/test").Browser} browser
 * @param {string[]} plans
 */
export async function timeBaselines(browser, plans) {
  const page = await openWindow(browser);
  try {
    await page.setContent("<input type=file multiple>");
    await page.addScriptTag({ content: jsondiffpatch });
    await page.setInputFiles("input", plans);
    return await page.evaluate(parseAndDiff);
  } catch (error) {
    console.error(`The baselines did not finish: ${String(error)}`);
    return { read: NaN, parse: NaN, diff: NaN };
  } finally {
    await page.close();
  }
}

async function parseAndDiff() {
  const { diff } = /** @type {typeof import("jsondiffpatch")} */ (/** @type {unknown} */ (globalThis));
  const asked = performance.now();
  const texts = await Promise.all([...(document.querySelector("input")?.files ?? [])].map((file) => file.text()));
  /** @type {(text: string) => Plan} */
  const parsePlan = JSON.parse;
  const start = performance.now();
  const plans = texts.map((text) => parsePlan(text));
  const parse = performance.now() - start;
  const [a, b] = plans.map((plan) => Object.fromEntries(plan.resource_changes.map((each) => [each.address, each])));
  if (!diff(a, b)) throw new Error("jsondiffpatch found no difference");
  return { read: start - asked, parse, diff: performance.now() - start };
}
