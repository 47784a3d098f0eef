// Holds what plandiff says against what OpenTofu did. Exits 1 if they disagree.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { makeCases } from "./cases.mjs";
import { runEngine } from "./tofu.mjs";

/** @typedef {{ address: string, path: string | null, kind: string | null }} Problem */
/** @typedef {Problem & { planned: unknown, actual: unknown }} Symptom */
/** @typedef {{ address: string, violations: (Omit<Problem, "address"> & { certain: boolean })[] }} Difference */
/**
 * @typedef {object} Report
 * @property {Problem[]} diagnostics
 * @property {{ symptoms: Symptom[] }[]} findings
 * @property {string[]} notes
 * @property {{ resources: Difference[] } | null} comparison
 */

/** The engine's wording of each kind, read here without plandiff's parser. The first that fits counts. */
const KINDS = Object.entries({
  action_changed: /^changed the planned action/,
  type_changed: /^wrong final value type/,
  sensitive_changed: /^inconsistent values for sensitive/,
  was_null: /^was null, but now/,
  became_unknown: /^was known, but now unknown/,
  became_null: /^was .*, but now null\.\n/,
  value_changed: /^was cty/,
  element_appeared: /^new element/,
  element_vanished: /^element/,
  set_uncorrelated: /^(planned|actual) set element/,
  length_changed: /^length changed/,
});
const DETAIL = /^When expanding the plan for (\S+) .*?terraform" (?:produced an invalid new value for (.*?): )?(.*)/s;
const STEP = /\.([^.[]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g;

const { values: options } = parseArgs({
  options: {
    plandiff: { type: "string", default: "target/debug/plandiff" },
    cases: { type: "string", default: "400" },
    seed: { type: "string", default: "1" },
    keep: { type: "string" },
  },
});
const folder = options.keep ?? mkdtempSync(join(tmpdir(), "plandiff-engine-"));
const cases = makeCases(Number(options.cases), Number(options.seed));
const version = runEngine(cases, folder);
const errors = engineErrors();
const failed = new Set(errors.map(({ address }) => address));
console.log(`${version}, seed ${options.seed}: ${errors.length} errors on ${failed.size} of ${cases.length} resources`);

for (const log of ["apply.jsonl", "apply.txt", "apply.color.txt"]) checkParser(log);
checkRules("without a schema", []);
checkRules("with the schema", ["schema.json"]);
const textDiffers = plandiff("a.txt", "a.json").comparison?.resources.map(({ address }) => address);
conclude("plan text against its JSON", textDiffers ?? ["they were not compared"]);
if (!options.keep) rmSync(folder, { recursive: true });

/** @returns {Problem[]} */
function engineErrors() {
  return readFileSync(join(folder, "apply.jsonl"), "utf8")
    .split("\n")
    .filter((line) => line.includes('"severity":"error"'))
    .map((line) => {
      const { diagnostic } = /** @type {{ diagnostic: { detail: string } }} */ (parse(line));
      const [, address = "", path = null, problem = ""] = DETAIL.exec(diagnostic.detail) ?? [];
      return { address, path, kind: KINDS.find(([, words]) => words.test(problem))?.[0] ?? diagnostic.detail };
    });
}

/**
 * Every error must be read, and the values in it must be those that were generated.
 * @param {string} log
 */
function checkParser(log) {
  const { diagnostics, findings, notes } = plandiff(log);
  const [read, printed] = [diagnostics.map(describe), errors.map(describe)];
  const symptoms = findings.flatMap(({ symptoms }) => symptoms).filter(({ kind }) => kind === "value_changed");
  const misread = symptoms.filter(({ address, path, planned, actual }) => {
    const item = cases.find(({ name }) => address === `terraform_data.${name}`);
    // Wrapping drops all but one of the spaces at a break.
    const [ours, theirs] = [[planned, actual], [item?.planned, item?.final].map((side) => valueAt(side, path))];
    return !isDeepStrictEqual(ours.map(singleSpaced), theirs.map(singleSpaced));
  });
  conclude(`${log}: ${read.length} errors and ${symptoms.length} pairs of values read`, [
    ...without(printed, read).map((error) => `not read: ${error}`),
    ...without(read, printed).map((error) => `not printed: ${error}`),
    ...misread.map((symptom) => `other values: ${JSON.stringify(symptom)}`),
    ...notes.filter((note) => note.includes("cut off")),
  ]);
}

/**
 * Every violation that is called certain must be an error of the engine's.
 * @param {string} title
 * @param {string[]} schema
 */
function checkRules(title, schema) {
  const differences = plandiff("a.json", "b.json", ...schema).comparison?.resources ?? [];
  const violations = differences.flatMap(({ address, violations }) => violations.map((it) => ({ address, ...it })));
  const certain = violations.filter(({ certain }) => certain);
  const flagged = new Set(violations.map(({ address }) => address));
  const missed = [...failed].filter((address) => !flagged.has(address));
  const passed = [...flagged].filter((address) => !failed.has(address));
  const counts = `${certain.length} certain violations, ${violations.length - certain.length} uncertain`;
  conclude(
    `rules ${title}: ${counts}; ${missed.length} failed resources without any, ${passed.length} applied despite one`,
    without(certain.map(describe), errors.map(describe)).map((violation) => `the engine did not say: ${violation}`),
  );
}

/**
 * @param {string} title
 * @param {string[]} disagreements
 */
function conclude(title, disagreements) {
  console.log(`${title}: ${disagreements.length} disagreements`);
  for (const line of disagreements) console.log(`  ${line}`);
  if (disagreements.length > 0) process.exitCode = 1;
}

/** @param {string[]} files */
function plandiff(...files) {
  const args = [...files, "--format", "json"];
  const json = execFileSync(resolve(options.plandiff), args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
  return /** @type {Report} */ (parse(json));
}

/**
 * @param {string} json
 * @returns {unknown}
 */
function parse(json) {
  return JSON.parse(json);
}

/**
 * Plan JSON does not tell `.key` from `["key"]`, so paths are compared by their names.
 * @param {string | null} path
 */
function steps(path) {
  return [...(path ?? "").matchAll(STEP)].map(([, name, key]) => name ?? String(parse(key ?? "")));
}

/** @param {Problem} problem */
function describe({ address, path, kind }) {
  return `${address} ${JSON.stringify(steps(path))} ${String(kind)}`;
}

/**
 * The part of a generated value that a path in the resource leads to.
 * @param {unknown} value
 * @param {string | null} path
 */
function valueAt(value, path) {
  const inside = steps(path).filter((step, index) => index > 0 && step !== "known");
  return inside.reduce((outer, step) => /** @type {Record<string, unknown> | undefined} */ (outer)?.[step], value);
}

/** @param {unknown} value */
function singleSpaced(value) {
  return typeof value === "string" ? value.replace(/ +/g, " ") : value;
}

/**
 * What is left of `items` when each of `others` has taken away one equal item.
 * @param {string[]} items
 * @param {string[]} others
 */
function without(items, others) {
  const unused = [...others];
  return items.filter((item) => !unused.includes(item) || unused.splice(unused.indexOf(item), 1).length === 0);
}
