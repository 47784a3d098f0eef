// The GitHub action. No shell is involved: every input reaches plandiff as one argument.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { annotateFindings } from "./annotations.mjs";
import { upsertComment } from "./comment.mjs";
import { install } from "./install.mjs";
import { addSummary, annotate, input, inputList, setOutputs, variable } from "./runner.mjs";

const GATE_MET = 1;
const UNUSABLE = 2;

async function main() {
  const [directory, plan, log] = [resolve(input("working-directory")), input("plan"), input("log")];
  if (!plan) throw new Error("The input `plan` is empty.");
  const scratch = mkdtempSync(join(variable("RUNNER_TEMP"), "plandiff-"));
  const command = input("plandiff") || (await install(scratch));

  const gates = inputList("fail-on", /[\s,]+/);
  const options = [
    ...gates.map((gate) => `--fail-on=${gate}`),
    ...inputList("ignore").map((path) => `--ignore=${path}`),
  ];
  const logs = log && existsSync(resolve(directory, log)) ? [log] : [];
  const files = [plan, ...logs, ...inputList("files")];
  /** @param {string} format */
  const run = (format) => {
    const all = [`--format=${format}`, ...options, "--", ...files];
    const result = spawnSync(command, all, { cwd: directory, encoding: "utf8", maxBuffer: Infinity });
    if (result.error) throw result.error;
    return result;
  };

  const { stdout: markdown, stderr, status } = run("markdown");
  const outcome = status === 0 || status === GATE_MET ? status : UNUSABLE;
  for (const line of stderr.split("\n").filter(Boolean)) annotate(outcome === UNUSABLE ? "error" : "warning", line);
  setOutputs({ status: outcome });
  if (markdown) {
    addSummary(markdown);
    publishReport(run("json").stdout, scratch, [
      directory,
      resolve(directory, plan),
      resolve(directory, dirname(plan)),
    ]);
  }
  if (input("comment") === "true") {
    const key = input("comment-key") || join(input("working-directory"), plan);
    // An earlier comment must not go on vouching for a plan that could not be read.
    const body = markdown || "plandiff could not read this plan. The log of the job says why.";
    // The token of a pull request from a fork cannot write. The gates still count.
    await upsertComment(key, body).catch((/** @type {unknown} */ error) => {
      annotate("warning", `plandiff could not write its comment. ${String(error)}`);
    });
  }
  if (outcome === GATE_MET) annotate("error", `The plan meets a gate (${gates.join(", ")}). See the job's summary.`);
  return outcome;
}

/**
 * @param {string} json
 * @param {string} folder
 * @param {string[]} roots The directories that the report's paths may start from.
 */
function publishReport(json, folder, roots) {
  const report = join(folder, "report.json");
  writeFileSync(report, json);
  setOutputs({ report });
  /** @type {unknown} */
  const parsed = JSON.parse(json);
  annotateFindings(/** @type {{ findings: import("./annotations.mjs").Finding[] }} */ (parsed).findings, roots);
}

process.exitCode = await main().catch((/** @type {unknown} */ error) => {
  annotate("error", error instanceof Error ? error.message : String(error));
  return UNUSABLE;
});
