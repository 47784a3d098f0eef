// Makes each case fail, asks plandiff, and follows its first "unblock" and its first "stop it recurring" step.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { firstStep } from "./steps.mjs";
import { Trial, Untried } from "./trial.mjs";

const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    plandiff: { type: "string", default: "plandiff" },
    cache: { type: "string", default: join(tmpdir(), "plandiff-releases") },
    cases: { type: "string", default: join(import.meta.dirname, "cases") },
    keep: { type: "string" },
  },
});

const scratch = resolve(options.keep ?? mkdtempSync(join(tmpdir(), "plandiff-advice-")));
const totals = { passed: 0, FAILED: 0, untried: 0 };

/**
 * plandiff's answer, from all that a user has after the failure.
 * @param {string} root
 */
function ask(root) {
  /** @type {(...names: string[]) => import("node:child_process").SpawnSyncReturns<string>} */
  const run = (...names) =>
    spawnSync(resolve(options.plandiff), [...names, "--format", "markdown"], { cwd: root, encoding: "utf8" });
  const inputs = ["plan.json", "apply.log", "versions.txt"];
  // The binary plans of old engines cannot be read.
  const { stdout } = [run("tfplan", ...inputs), run(...inputs)].find(({ status }) => status === 0) ?? { stdout: "" };
  writeFileSync(join(root, "advice.md"), stdout);
  return stdout;
}

/**
 * Runs `body` in a new trial of a case, and prints how it went.
 * @param {string} name
 * @param {"unblock" | "prevent"} kind
 * @param {(trial: Trial) => string} body Returns how the step was followed.
 */
async function attempt(name, kind, body) {
  const root = join(scratch, name, kind);
  rmSync(root, { recursive: true, force: true });
  /** @type {[keyof typeof totals, string]} */
  let outcome;
  /** @type {Trial | undefined} */
  let trial;
  try {
    trial = await Trial.start(resolve(options.cases, name), root, options.cache);
    outcome = ["passed", body(trial)];
  } catch (error) {
    const verdict = trial === undefined || error instanceof Untried ? "untried" : "FAILED";
    outcome = [verdict, error instanceof Error ? error.message.replaceAll(/\s+/g, " ") : String(error)];
  } finally {
    await trial?.sandbox.close();
  }
  totals[outcome[0]] += 1;
  console.log(`${outcome[0].padEnd(8)}${kind} ${name}: ${outcome[1]}`);
}

/** @param {string} name */
async function check(name) {
  let advice = "";
  await attempt(name, "unblock", (trial) => {
    if (trial.runPipeline()) throw new Untried("the case does not fail");
    advice = ask(trial.root);
    const step = firstStep(advice, "Unblock now");
    if (!step) throw new Error("there is no step");
    const how = trial.follow(step, "unblock.sh");
    trial.planAndApply();
    return `(${how}) ${step.text.slice(0, 70)}`;
  });
  // Where an upgrade unblocks, it is also what stops the failure.
  const step = firstStep(advice, "Stop it recurring") ?? firstStep(advice, "Unblock now");
  if (!step) return;
  // The step is taken before the change that failed, which must then apply at the first try.
  await attempt(name, "prevent", (trial) => {
    const how = trial.follow(step, "prevent.sh");
    if (!trial.runPipeline())
      throw new Error(/Error: [^]{0,500}/.exec(readFileSync(join(trial.root, "apply.log"), "utf8"))?.[0]);
    return `(${how}) ${step.text.slice(0, 70)}`;
  });
}

const all = readdirSync(options.cases).filter((name) => existsSync(join(options.cases, name, "versions.txt")));
for (const name of chosen.length > 0 ? chosen : all) await check(name);
if (options.keep === undefined) rmSync(scratch, { recursive: true });
console.log(
  Object.entries(totals)
    .map(([word, count]) => `${String(count)} ${word.toLowerCase()}`)
    .join(", "),
);
process.exitCode = totals.FAILED > 0 || totals.passed === 0 ? 1 : 0;
