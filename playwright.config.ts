import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "**/*.spec.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // Storing the site for offline use would slow every test. The hosting and guard tests turn it on.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    // scripts/test finds the browser. Where this is empty, Playwright uses its own.
    launchOptions: process.env.PLANDIFF_CHROMIUM ? { executablePath: process.env.PLANDIFF_CHROMIUM } : {},
  },
});
