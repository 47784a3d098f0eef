// Measures the app from outside, through its file input and its performance marks.
import { openWindow } from "./window.mjs";

/** @typedef {import("@playwright/test").Page} Page */

const PATIENCE_MS = 300_000;
/** 10 Mbit/s, with a round trip of 40 ms. */
const SLOW_LINE = { offline: false, latency: 40, downloadThroughput: 1_250_000, uploadThroughput: 1_250_000 };

/**
 * Opens the app, and measures as soon as it has a file input. Nothing is warmed up.
 * @template T
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {(page: Page) => Promise<T>} measure
 */
export async function withApp(browser, url, measure) {
  const page = await openWindow(browser);
  try {
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    await page.locator("input[type=file]").first().waitFor({ state: "attached" });
    await page.evaluate(markEvents);
    return await measure(page);
  } finally {
    await page.close();
  }
}

/**
 * Milliseconds from asking for the site over a slow line until it takes files, and until it has explained these.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string[]} files
 */
export async function timeFirstVisit(browser, url, files) {
  const page = await openWindow(browser);
  try {
    await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", SLOW_LINE);
    await page.goto(url, { waitUntil: "commit" });
    await page.locator("input[type=file]").first().waitFor({ state: "attached" });
    const usable = await page.evaluate(() => performance.now());
    await page.evaluate(markEvents);
    await timeToShow(page, files);
    return { usable, answered: await page.evaluate(() => performance.now()) };
  } finally {
    await page.close();
  }
}

function markEvents() {
  addEventListener("change", () => performance.mark("bench:handed-over"), { capture: true });
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) performance.mark("bench:long-task", { detail: task.duration });
  }).observe({ type: "longtask" });
}

/**
 * Milliseconds from handing over the files to their painted result.
 * @param {Page} page
 * @param {string[]} files
 */
export async function timeToShow(page, files) {
  const input = await page.locator("input[type=file][multiple]").first().elementHandle();
  // Polling would run scripts on the page while it is being timed.
  const timing = await page.evaluateHandle(() => ({
    /** @type {Promise<number>} */
    elapsed: new Promise((resolve) => {
      new PerformanceObserver((marks, observer) => {
        const [shown] = marks.getEntriesByName("plandiff:shown");
        if (!shown) return;
        observer.disconnect();
        resolve(shown.startTime - (performance.getEntriesByName("bench:handed-over").at(-1)?.startTime ?? NaN));
      }).observe({ type: "mark" });
    }),
  }));
  const elapsed = timing.evaluate(({ elapsed }) => elapsed);
  await input.setInputFiles(files);
  return elapsed;
}

/**
 * Milliseconds from handing over the files until the verdict and the causes are painted. Both may follow the first rows
 * of a large plan.
 * @param {Page} page
 */
export function timeToExplain(page) {
  return page.evaluate(async () => {
    /** @type {(selector: string) => Promise<number>} */
    const painted = async (selector) => {
      while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - (performance.getEntriesByName("bench:handed-over").at(-1)?.startTime ?? NaN);
    };
    const verdict = await painted(".findings[aria-busy=false]");
    return { verdict, causes: await painted(".cause-list > *") };
  });
}

/**
 * The peak of the worker's and the page's wasm memory together, in bytes.
 * @param {Page} page
 */
export async function peakMemory(page) {
  return Math.max(...(await markDetails(page, "plandiff:wasm-memory")));
}

/**
 * The longest task on the page since the last call, in milliseconds, or 0 if none reached 50 ms.
 * @param {Page} page
 */
export async function longestTask(page) {
  await page.waitForTimeout(500);
  const durations = await markDetails(page, "bench:long-task");
  await page.evaluate(() => {
    performance.clearMarks("bench:long-task");
  });
  return Math.max(0, ...durations);
}

/**
 * Scrolls the page, and then the tallest list that scrolls by itself, from top to bottom.
 * @param {Page} page
 */
export async function scroll(page) {
  await page.evaluate(async () => {
    const lists = [...document.querySelectorAll("body *")].filter((element) =>
      /auto|scroll/.test(getComputedStyle(element).overflowY),
    );
    lists.sort((one, other) => other.scrollHeight - one.scrollHeight);
    for (const element of [document.documentElement, ...lists.slice(0, 1)]) {
      for (let step = 1; step <= 60; step++) {
        element.scrollTop = (element.scrollHeight * step) / 60;
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
    }
  });
}

/**
 * Types a search, letter by letter. Returns false if the page has no search box.
 * @param {Page} page
 */
export async function search(page) {
  const box = page.locator("input[type=search]:visible").first();
  if ((await box.count()) === 0) return false;
  await box.pressSequentially("team-12", { delay: 150 });
  await page.waitForTimeout(2000);
  await box.clear();
  return true;
}

/**
 * @param {Page} page
 * @param {string} name
 */
function markDetails(page, name) {
  return page.evaluate(
    (name) => performance.getEntriesByName(name).map((mark) => Number(/** @type {PerformanceMark} */ (mark).detail)),
    name,
  );
}
