import { resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../../..");

/** The built site under test. */
export const DIST = resolve(ROOT, process.env.PLANDIFF_DIST ?? "dist");

/** The command line, built from the same sources. */
export const CLI = resolve(ROOT, process.env.PLANDIFF_CLI ?? "target/debug/plandiff");

/** The absolute path of a file under tests/fixtures/. */
export function fixturePath(...parts: string[]): string {
  return resolve(ROOT, "tests/fixtures", ...parts);
}
