// Opens the browser windows that are measured in.

/** Chromium loads its own address bar in each new window, which keeps a core busy for about a second. */
const WINDOW_START_MS = 2000;

/**
 * A blank page in a new profile, so that no run profits from another's caches.
 * @param {import("@playwright/test").Browser} browser
 */
export async function openWindow(browser) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  await page.waitForTimeout(WINDOW_START_MS);
  return page;
}
