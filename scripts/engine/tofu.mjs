// Makes OpenTofu plan, changes the file that the plan read, and lets the apply fail. It needs no provider and no network.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {import("./cases.mjs").Case} Case */

/**
 * Leaves in `folder`: a.json and a.txt (the plan), b.json (a plan from the same state, after the change), schema.json,
 * and the apply's output as apply.jsonl, apply.txt and apply.color.txt. Returns the engine's version line.
 * @param {Case[]} cases
 * @param {string} folder
 */
export function runEngine(cases, folder) {
  mkdirSync(folder, { recursive: true });
  /** @type {(name: string, text: string) => void} */
  const save = (name, text) => {
    writeFileSync(join(folder, name), text);
  };
  /** @type {(run: string, value: (item: Case) => unknown) => void} */
  const saveValues = (run, value) => {
    save("values.json", JSON.stringify({ run, ...Object.fromEntries(cases.map((item) => [item.name, value(item)])) }));
  };
  /** @type {(...args: string[]) => string} */
  const tofu = (...args) => run("tofu", folder, args);

  save("main.tf", configuration(cases.filter(({ exists }) => exists)));
  saveValues("first", () => "old");
  tofu("init", "-backend=false");
  tofu("apply", "-auto-approve");
  copyFileSync(join(folder, "terraform.tfstate"), join(folder, "first.tfstate"));

  save("main.tf", `${configuration(cases)}\nresource "terraform_data" "unknown" {}\n`);
  for (const [plan, side] of /** @type {const} */ ([
    ["a", "planned"],
    ["b", "final"],
  ])) {
    saveValues("second", (item) => item[side]);
    tofu("plan", `-out=${plan}.tfplan`);
    save(`${plan}.json`, tofu("show", "-json", `${plan}.tfplan`));
  }
  save("a.txt", tofu("show", "-no-color", "a.tfplan"));
  save("schema.json", tofu("providers", "schema", "-json"));

  const logs = { "apply.jsonl": ["-json"], "apply.txt": ["-no-color"], "apply.color.txt": [] };
  for (const [name, options] of Object.entries(logs)) {
    copyFileSync(join(folder, "first.tfstate"), join(folder, "terraform.tfstate"));
    save(name, run("tofu", folder, ["apply", ...options, "a.tfplan"], 1));
  }
  return tofu("version").split("\n")[0] ?? "";
}

/** @param {Case[]} cases */
function configuration(cases) {
  const resources = cases.map(({ name, body }) => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`);
  return ['locals {\n  values = jsondecode(file("values.json"))\n}\n', ...resources].join("\n");
}

/**
 * Runs an engine without the user's own settings and credentials, and returns all that it prints.
 * @param {string} engine
 * @param {string} cwd
 * @param {string[]} args
 */
export function run(engine, cwd, args, expectedStatus = 0) {
  const env = { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: "1", AWS_EC2_METADATA_DISABLED: "true" };
  const { status, stdout, stderr, error } = spawnSync(engine, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 30 });
  if (status !== expectedStatus)
    throw error ?? new Error(`${engine} ${args.join(" ")}: status ${String(status)}\n${stderr}`);
  return stdout + stderr;
}
