// Has OpenTofu and Terraform plan generated edits, and saves each plan as text and as JSON. No server is needed.
// tests/native/engine.rs judges them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { makeResources } from "./resources.mjs";
import { run } from "./tofu.mjs";

/** @typedef {import("./resources.mjs").Resource} Resource */
/** @typedef {{ type: string, name: string, schema_version: number, values: object }} Planned */
/**
 * @typedef {object} Plan
 * @property {string} format_version
 * @property {string} terraform_version
 * @property {unknown} resource_changes
 * @property {{ root_module: { resources: Planned[] } }} planned_values
 */

const AWS = "registry.terraform.io/hashicorp/aws";
const OFFLINE_AWS = {
  terraform: { required_providers: { aws: { source: AWS } } },
  provider: {
    aws: {
      region: "us-east-1",
      access_key: "made-up",
      secret_key: "made-up",
      skip_credentials_validation: true,
      skip_metadata_api_check: true,
      skip_requesting_account_id: true,
    },
  },
};

const { values: options } = parseArgs({
  options: {
    resources: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    plugins: { type: "string", default: "plugins" },
    out: { type: "string", default: "plans" },
  },
});
for (const [offset, engine] of ["tofu", "terraform"].entries()) {
  for (const suite of /** @type {const} */ (["dynamic", "typed"])) {
    const resources = makeResources(suite, Math.ceil(Number(options.resources) / 2), 2 * Number(options.seed) + offset);
    savePlans(engine, suite, resources);
  }
}

/**
 * @param {string} engine
 * @param {"dynamic" | "typed"} suite
 * @param {Resource[]} resources
 */
function savePlans(engine, suite, resources) {
  const [folder, out] = [mkdtempSync(join(tmpdir(), "plandiff-plans-")), join(options.out, `${engine}-${suite}`)];
  /** @type {(...args: string[]) => string} */
  const call = (...args) => run(engine, folder, args);
  /** @type {(side: "before" | "a" | "b") => void} */
  const configure = (side) => {
    /** @type {Record<string, Record<string, unknown>>} */
    const resource = {};
    for (const item of resources) (resource[item.type] ??= {})[item.name] = item[side];
    writeFileSync(join(folder, "main.tf.json"), JSON.stringify({ ...(suite === "typed" && OFFLINE_AWS), resource }));
  };
  const plan = () => {
    const text = call("plan", "-no-color", "-refresh=false", "-out=tfplan");
    /** @type {unknown} */
    const json = JSON.parse(call("show", "-json", "tfplan"));
    return { text, json: /** @type {Plan} */ (json) };
  };

  configure("before");
  call("init", `-plugin-dir=${suite === "typed" ? options.plugins : folder}`);
  if (suite === "typed") writeFileSync(join(folder, "terraform.tfstate"), stateAfter(plan().json));
  else call("apply", "-auto-approve");

  mkdirSync(out, { recursive: true });
  for (const side of /** @type {const} */ (["a", "b"])) {
    configure(side);
    const { text, json } = plan();
    const { format_version, terraform_version, resource_changes } = json;
    const changes = JSON.stringify({ format_version, terraform_version, resource_changes });
    writeFileSync(join(out, `${side}.txt.gz`), gzipSync(text, { level: 9 }));
    writeFileSync(join(out, `${side}.json.gz`), gzipSync(changes, { level: 9 }));
    console.log(`${engine} ${terraform_version}, ${suite}, ${side}: ${/^Plan: .*/m.exec(text)?.[0] ?? "no changes"}`);
  }
  rmSync(folder, { recursive: true });
}

/**
 * The state that applying a plan of creates would leave, with null for all that only a cloud could tell.
 * @param {Plan} plan
 */
function stateAfter(plan) {
  const resources = plan.planned_values.root_module.resources.map(({ type, name, schema_version, values }) => ({
    ...{ mode: "managed", type, name, provider: `provider["${AWS}"]` },
    instances: [{ schema_version, attributes: { ...values, id: name } }],
  }));
  return JSON.stringify({ version: 4, serial: 1, lineage: "generated", resources });
}
