// The benchmark's inputs. They are deterministic, and are written under target/bench/.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const FOLDER = resolve("target/bench");
const PROVIDER = "registry.terraform.io/hashicorp/aws";

/** Inputs that are large in one direction each: how large at full scale, and how to make one. */
export const LARGE_INPUTS = [
  { unit: "bytes of log", size: 100_000_000, make: longLog },
  { unit: "diagnostics", size: 10_000, make: manyDiagnostics },
  { unit: "elements of a set", size: 100_000, make: largeSet },
  { unit: "elements of a list", size: 100_000, make: largeList },
  { unit: "lines of a string", size: 100_000, make: largeString },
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
    format_version: "1.2",
    terraform_version: "1.9.2",
    planned_values: { root_module: {} },
    resource_changes: [{ ...resource, provider_name: "terraform.io/builtin/terraform" }],
  });
}

/** @param {string} address */
function staleRole(address) {
  /** @type {(suffix: string) => string} */
  const role = (suffix) => `cty.StringVal("arn:aws:iam::123456789012:role/${address}-${suffix}")`;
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
