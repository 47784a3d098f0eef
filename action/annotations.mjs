// Marks the file and line at fault, for each finding of a report.
import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { annotate, variable } from "./runner.mjs";

/**
 * The parts of docs/report-format.md that are used here.
 * @typedef {{ file: string, line: number }} Location
 * @typedef {{ words: string, terms?: Record<string, unknown>[] }} Phrase
 * @typedef {object} Finding
 * @property {string} [unit]
 * @property {string} confidence
 * @property {Phrase} verdict
 * @property {{ location?: Location }[]} chain
 * @property {{ block: Location, argument: Location | null }} [declared]
 */

/**
 * @param {Finding[]} findings
 * @param {string[]} roots The directories that the report's paths may start from.
 */
export function annotateFindings(findings, roots) {
  for (const { unit, confidence, verdict, chain, declared } of findings) {
    const location = chain[0]?.location ?? declared?.argument ?? declared?.block;
    const place =
      location &&
      inWorkspace(
        location,
        roots.flatMap((root) => [resolve(root, unit ?? ""), root]),
      );
    const title = `plandiff (${confidence})${unit ? ` in ${unit}` : ""}`;
    annotate(confidence === "possible" ? "warning" : "error", spell(verdict), { ...place, title });
  }
}

/**
 * @param {Location} location
 * @param {string[]} roots
 */
function inWorkspace({ file, line }, roots) {
  const path = roots.map((root) => resolve(root, file)).find((path) => file && existsSync(path));
  return path === undefined ? {} : { file: relative(variable("GITHUB_WORKSPACE"), path).replaceAll(sep, "/"), line };
}

/** @param {Phrase} phrase */
function spell({ words, terms = [] }) {
  const texts = terms.map((term) => {
    const [content] = Object.values(term);
    if (Array.isArray(content)) return spellValue(content[1]);
    return typeof content === "string" ? content.replace(/^\./, "") : "the whole object";
  });
  return words.replaceAll("{}", () => texts.shift() ?? "");
}

/** @param {unknown} value */
function spellValue(value) {
  return JSON.stringify(value)
    .replaceAll('{"$unknown":true}', "(known after apply)")
    .replaceAll('{"$hidden":true}', "(not shown)")
    .replace(/\{"\$sensitive":\d+\}/g, "(sensitive)")
    .replace(/^(.{200}).+/s, "$1…");
}
