// The benchmark's inputs. They are deterministic, and are written under target/bench/.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { binaryPlan } from "./binary-plan.mjs";

const FOLDER = resolve("target/bench");
const PROVIDER = "registry.terraform.io/hashicorp/aws";
const PLAN_HEAD = { format_version: "1.2", terraform_version: "1.9.2", planned_values: { root_module: {} } };

/** Inputs that are large in one direction each: how large at full scale, and how to make its file or files. */
export const LARGE_INPUTS = [
  { unit: "bytes of log", size: 100_000_000, make: longLog },
  { unit: "diagnostics", size: 10_000, make: manyDiagnostics },
  { unit: "elements of a set", size: 100_000, make: largeSet },
  { unit: "elements of a list", size: 100_000, make: largeList },
  { unit: "lines of a string", size: 100_000, make: largeString },
  { unit: "`for_each` instances with references and errors", size: 20_000, make: tangledFailure },
  { unit: "objects in one manifest", size: 50_000, make: largeManifest },
];

/**
 * The paths of two plans, and of an error about one of their resources.
 * @param {number} resources
 */
export function planPair(resources) {
  const folder = join(FOLDER, `plans-${resources}`);
  const plans = [join(folder, "a.json"), join(folder, "b.json")];
  if (!plans.every((plan) => existsSync(plan))) {
    mkdirSync(folder, { recursive: true });
    execFileSync(process.execPath, ["--max-old-space-size=8192", "bench/make-plans.mjs", String(resources), folder]);
  }
  return { plans, error: save("error.log", staleRole("module.svc_0.aws_lambda_function.r4")) };
}

/**
 * The paths of one plan as JSON and as a binary plan.
 * @param {number} resources
 */
export function planTwins(resources) {
  const [json = ""] = planPair(resources).plans;
  const binary = json.replace(/json$/, "tfplan");
  /** @type {(text: string) => import("./binary-plan.mjs").Plan} */
  const parse = JSON.parse;
  if (!existsSync(binary)) writeFileSync(binary, binaryPlan(parse(readFileSync(json, "utf8"))));
  return { json, binary };
}

/**
 * @param {string} name
 * @param {string} text
 */
export function save(name, text) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, name), text);
  return join(FOLDER, name);
}

/** @param {number} bytes */
function longLog(bytes) {
  const lines = [];
  for (let index = 0, written = 0; written < bytes; index++) {
    const line = `module.svc_${index % 97}.aws_instance.r${index % 5000}: Still modifying... [id=i-${index}, 10s elapsed]\n`;
    lines.push(line);
    written += line.length;
  }
  return lines.join("") + staleRole("aws_lambda_function.api");
}

/** @param {number} count */
function manyDiagnostics(count) {
  return Array.from({ length: count }, (_, index) => staleRole(`aws_lambda_function.r${index}`)).join("");
}

/** @param {number} count */
function largeSet(count) {
  /** @type {(elements: string[]) => string} */
  const set = (elements) => `cty.SetVal([]cty.Value{${elements.map((text) => `cty.StringVal("${text}")`).join(", ")}})`;
  const [before, after] = editedElements(count);
  return diagnostic("aws_wafv2_ip_set.blocked", ".addresses", set(before), set(after.reverse()));
}

/** @param {number} count */
function largeList(count) {
  return planUpdating(...editedElements(count));
}

/** @param {number} count */
function largeString(count) {
  const [before, after] = editedElements(count);
  return planUpdating(before.join("\n"), after.join("\n"));
}

/**
 * A plan and the log of its apply. Each block of functions refers to the five before it and to a block of roles, and
 * one function in ten fails.
 * @param {number} instances
 */
function tangledFailure(instances) {
  const keys = Array.from({ length: 20 }, (_, index) => `key-${index}`);
  const names = Array.from({ length: Math.ceil(instances / keys.length / 2) }, (_, index) => `r${index}`);
  /** @type {(type: string, name: string, references: string[]) => object} */
  const block = (type, name, references) => ({
    address: `${type}.${name}`,
    mode: "managed",
    type,
    name,
    expressions: { role: { references: references.flatMap((target) => [`${target}.arn`, target]) } },
    for_each_expression: { references: ["var.keys"] },
  });
  const blocks = names.flatMap((name, index) => {
    const earlier = names.slice(Math.max(0, index - 5), index).map((other) => `aws_lambda_function.${other}`);
    return [block("aws_iam_role", name, []), block("aws_lambda_function", name, [`aws_iam_role.${name}`, ...earlier])];
  });
  /** @type {(type: string, name: string, key: string) => object} */
  const instance = (type, name, key) => {
    const arn = `arn:aws:iam::123456789012:role/aws_lambda_function.${name}['${key}']-old`;
    const before = { id: `${name}-${key}`, [type === "aws_iam_role" ? "arn" : "role"]: arn, description: "old" };
    const change = { actions: ["update"], before, after: { ...before, description: "new" }, after_unknown: {} };
    return {
      address: `${type}.${name}["${key}"]`,
      mode: "managed",
      type,
      name,
      index: key,
      provider_name: PROVIDER,
      change,
    };
  };
  const resource_changes = names.flatMap((name) =>
    keys.flatMap((key) => [instance("aws_iam_role", name, key), instance("aws_lambda_function", name, key)]),
  );
  const errors = names.flatMap((name) =>
    keys.slice(0, 2).map((key) => staleRole(`aws_lambda_function.${name}["${key}"]`)),
  );
  const configuration = { root_module: { resources: blocks } };
  return [JSON.stringify({ ...PLAN_HEAD, resource_changes, configuration }), errors.join("")];
}

/**
 * One resource that holds a large nested value, as a custom resource definition does.
 * @param {number} count
 */
function largeManifest(count) {
  /** @type {(description: string) => object} */
  const manifest = (description) => {
    const fields = Array.from({ length: count / 2 }, (_, index) => {
      const field = {
        type: "array",
        description: index % 100 === 0 ? description : "A field",
        items: { type: "string" },
      };
      return /** @type {const} */ ([`field${index}`, field]);
    });
    return { kind: "CustomResourceDefinition", spec: { properties: Object.fromEntries(fields) } };
  };
  return planUpdating(manifest("An old field"), manifest("A new field"));
}

/**
 * Distinct elements, and a copy with one in a hundred removed and one in a hundred changed.
 * @param {number} count
 * @returns {[string[], string[]]}
 */
function editedElements(count) {
  const before = Array.from({ length: count }, (_, index) => `element-${index}`);
  const after = before.flatMap((text, index) => (index % 100 === 7 ? [] : index % 100 === 53 ? `${text}-new` : text));
  return [before, after];
}

/**
 * @param {unknown} before
 * @param {unknown} after
 */
function planUpdating(before, after) {
  const change = { actions: ["update"], before: { input: before }, after: { input: after }, after_unknown: {} };
  const resource = { address: "terraform_data.large", mode: "managed", type: "terraform_data", name: "large", change };
  return JSON.stringify({
    ...PLAN_HEAD,
    resource_changes: [{ ...resource, provider_name: "terraform.io/builtin/terraform" }],
  });
}

/** @param {string} address */
function staleRole(address) {
  /** @type {(suffix: string) => string} */
  const role = (suffix) => `cty.StringVal("arn:aws:iam::123456789012:role/${address.replaceAll('"', "'")}-${suffix}")`;
  return diagnostic(address, ".role", role("old"), role("new"));
}

/**
 * @param {string} address
 * @param {string} path
 * @param {string} was
 * @param {string} now
 */
function diagnostic(address, path, was, now) {
  return `
Error: Provider produced inconsistent final plan

When expanding the plan for ${address} to include new values learned so far during apply, provider "${PROVIDER}" produced an invalid new value for ${path}: was ${was}, but now ${now}.

This is a bug in the provider, which should be reported in the provider's own issue tracker.
`;
}
