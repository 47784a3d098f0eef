// The benchmark. scripts/bench builds the site, runs this and explains its options.
import { chromium } from "@playwright/test";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { StaticServer } from "../scripts/site/server.mjs";
import { longestTask, peakMemory, scroll, search, timeFirstVisit, timeToExplain, timeToShow, withApp } from "./app.mjs";
import { timeBaselines } from "./baselines.mjs";
import { LARGE_INPUTS, planPair, planTwins, save } from "./inputs.mjs";

const { values: options } = parseArgs({
  options: {
    resources: { type: "string", default: "5000,50000" },
    scale: { type: "string", default: "1" },
    runs: { type: "string", default: "5" },
  },
});
const sizes = options.resources.split(",").map(Number);
const scale = Number(options.scale);
const runs = Number(options.runs);
if (!(runs >= 1 && scale >= 0 && sizes.every((size) => size > 0))) throw new Error("the options take positive numbers");

const dist = process.env.PLANDIFF_DIST ?? "dist";
const server = await new StaticServer(dist).start();
const browser = await chromium.launch({ executablePath: process.env.PLANDIFF_CHROMIUM || undefined });
try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0]?.model ?? ""}. Medians of ${runs} runs.`);
  console.log(`\nDownload (wasm, script and style, gzipped): ${(downloadBytes() / 1000).toFixed(0)} KB.`);
  await reportFirstVisit();
  await reportPlanPairs();
  await reportBinaryPlan(Math.min(...sizes));
  if (scale > 0) await reportLargeInputs();
} finally {
  await browser.close();
  await server.stop();
}

async function reportFirstVisit() {
  const host = await new StaticServer(dist, { gzip: true }).start();
  const { error } = planPair(Math.min(...sizes));
  const visit = () => timeFirstVisit(browser, host.url, [error]);
  const { usable, answered } = await medians("a first visit", visit).finally(() => host.stop());
  printTable([
    ["First visit", "The page takes input", "An error is explained"],
    ["At 10 Mbit/s", milliseconds(usable), milliseconds(answered)],
  ]);
}

async function reportPlanPairs() {
  /** @type {Awaited<ReturnType<typeof measurePlanPair>>[]} */
  const results = [];
  for (const size of sizes) results.push(await medians(`${size} resources`, () => measurePlanPair(size)));
  /** @type {(label: string, cell: (result: (typeof results)[number]) => string) => string[]} */
  const row = (label, cell) => [label, ...results.map(cell)];
  printTable([
    ["Two plans", ...sizes.map((size) => `${count(size)} resources`)],
    row("Input, both files", (result) => megabytes(result.bytes)),
    row("plandiff, to the painted result", (result) => milliseconds(result.shown)),
    row("`JSON.parse` of both", (result) => milliseconds(result.parse)),
    row("The same, with reading the files", (result) => milliseconds(result.read + result.parse)),
    row("`JSON.parse` and jsondiffpatch by address", (result) => milliseconds(result.diff)),
    row("plandiff ÷ `JSON.parse`", (result) => times(result.shown / result.parse)),
    row("The same, with reading the files", (result) => times(result.shown / (result.read + result.parse))),
    row("plandiff ÷ its time in the first column", (result) => times(result.shown / (results[0]?.shown ?? NaN))),
    row("Peak wasm memory", (result) => `${megabytes(result.memory)} (${times(result.memory / result.bytes)})`),
    row("An error added", (result) => `${milliseconds(result.added)} (${times(result.added / result.shown)})`),
    row("Longest task, analysing", (result) => task(result.analysing)),
    row("Longest task, scrolling", (result) => task(result.scrolling)),
    row("Longest task, searching", (result) => task(result.searching)),
  ]);
}

/** @param {number} resources */
async function measurePlanPair(resources) {
  const { plans, error } = planPair(resources);
  const app = await withApp(browser, server.url, async (page) => {
    const shown = await timeToShow(page, plans);
    const analysing = await longestTask(page);
    await scroll(page);
    const scrolling = await longestTask(page);
    const searching = (await search(page)) ? await longestTask(page) : NaN;
    const added = await timeToShow(page, [error]);
    const analysingBoth = Math.max(analysing, await longestTask(page));
    return { shown, analysing: analysingBoth, scrolling, searching, added, memory: await peakMemory(page) };
  });
  return { bytes: sizeOf(plans), ...app, ...(await timeBaselines(browser, plans)) };
}

/** @param {number} resources */
async function reportBinaryPlan(resources) {
  /** @type {(file: string) => Promise<{ rows: number, verdict: number, causes: number, task: number }>} */
  const time = (file) =>
    withApp(browser, server.url, async (page) => ({
      rows: await timeToShow(page, [file]),
      ...(await timeToExplain(page)),
      task: await longestTask(page),
    }));
  const files = planTwins(resources);
  const json = await medians("a plan as JSON", () => time(files.json));
  const binary = await medians("a binary plan", () => time(files.binary));
  /** @type {(label: string, step: "rows" | "verdict" | "causes") => string[]} */
  const row = (label, step) => [
    label,
    milliseconds(json[step]),
    milliseconds(binary[step]),
    times(binary[step] / json.rows),
  ];
  printTable([
    [
      `One plan, ${count(resources)} resources`,
      "As JSON",
      "Binary, with 1,000 source files",
      "÷ the JSON's first rows",
    ],
    row("To the first rows", "rows"),
    row("To the findings", "verdict"),
    row("To the causes", "causes"),
    ["Longest task", task(json.task), task(binary.task), ""],
  ]);
}

async function reportLargeInputs() {
  const rows = [["Large input", "Size", "At a tenth", "In full", "Growth", "Peak wasm memory", "Longest task"]];
  for (const { unit, size, make } of LARGE_INPUTS) {
    const fullSize = Math.round(size * scale);
    const label = `${count(fullSize)} ${unit}`;
    const tenth = await measureInput(`a tenth of ${label}`, make(Math.round(fullSize / 10)));
    const full = await measureInput(label, make(fullSize));
    const timings = [milliseconds(tenth.shown), milliseconds(full.shown), times(full.shown / tenth.shown)];
    const memory = `${megabytes(full.memory)} (${times(full.memory / full.bytes)})`;
    rows.push([label, megabytes(full.bytes), ...timings, memory, task(full.task)]);
  }
  printTable(rows);
}

/**
 * @param {string} label
 * @param {string | string[]} texts
 */
function measureInput(label, texts) {
  const files = [texts].flat().map((text, index) => save(`large-input-${index}`, text));
  return medians(label, () =>
    withApp(browser, server.url, async (page) => ({
      bytes: sizeOf(files),
      shown: await timeToShow(page, files),
      task: await longestTask(page),
      memory: await peakMemory(page),
    })),
  );
}

/**
 * Measures repeatedly, and gives the median of each figure: NaN if any run lacks it.
 * @template {Record<string, number>} Figures
 * @param {string} label
 * @param {() => Promise<Figures>} measure
 */
async function medians(label, measure) {
  /** @type {Figures[]} */
  const results = [];
  for (let run = 1; run <= runs; run++) {
    console.error(`${label}: run ${run} of ${runs}`);
    results.push(await measure());
  }
  const names = Object.keys(results[0] ?? {});
  /** @type {[string, number][]} */
  const entries = names.map((name) => [name, median(results.map((result) => result[name] ?? NaN))]);
  return /** @type {Figures} */ (Object.fromEntries(entries));
}

/** @param {number[]} values */
function median(values) {
  if (values.some(Number.isNaN)) return NaN;
  const sorted = values.toSorted((one, other) => one - other);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** @param {string[]} files */
function sizeOf(files) {
  return files.reduce((sum, file) => sum + statSync(file).size, 0);
}

function downloadBytes() {
  const entries = readdirSync(join(dist, "assets"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);
}

/** @param {string[][]} rows */
function printTable([heading = [], ...rows]) {
  const alignment = heading.map((_, column) => (column === 0 ? "---" : "---:"));
  console.log(["", ...[heading, alignment, ...rows].map((cells) => `| ${cells.join(" | ")} |`)].join("\n"));
}

/** @param {number} value */
function count(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 0 });
}

/** @param {number} value */
function milliseconds(value) {
  return Number.isNaN(value) ? "not measured" : `${count(value)} ms`;
}

/** @param {number} longest */
function task(longest) {
  return longest < 50 ? "under 50 ms" : milliseconds(longest);
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${count(bytes / 1e6)} MB`;
}

/** @param {number} ratio */
function times(ratio) {
  return Number.isNaN(ratio) ? "not measured" : `${ratio.toFixed(2)}×`;
}
