// The configuration and the made-up state that show a hit with the real engine.
import { block, literal } from "./hcl.mjs";
import { isObject } from "./values.mjs";

/** @import { Field } from "./schema.mjs" */
/** @import { Hit } from "./search.mjs" */
/** @import { Attributes, Value } from "./values.mjs" */

/**
 * @param {Hit} hit
 * @param {Field[]} fields
 * @param {string} name
 */
export function mainFile({ type, settings, value }, fields, name) {
  // The output of a new `terraform_data` is unknown in the plan.
  const source = `resource "terraform_data" "${name}" {\n  input = ${literal(value)}\n}`;
  const resource = block(`resource "${type}" "${name}"`, fields, new Map(settings), `terraform_data.${name}.output`);
  return `${source}\n\n${resource}\n`;
}

/**
 * @param {string} provider
 * @param {{ type: string, name: string, version: number, attributes: Attributes }[]} objects
 */
export function stateFile(provider, objects) {
  const resources = objects.map(({ type, name, version, attributes }) => ({
    mode: "managed",
    type,
    name,
    provider: `provider["registry.terraform.io/hashicorp/${provider}"]`,
    instances: [{ schema_version: version, attributes }],
  }));
  return JSON.stringify({ version: 4, resources });
}

/**
 * A provider reads what a state leaves out as null.
 * @param {Attributes} attributes
 * @returns {Attributes}
 */
export function withoutNulls(attributes) {
  /** @type {(value: Value) => Value} */
  const trim = (value) => (Array.isArray(value) ? value.map(trim) : isObject(value) ? withoutNulls(value) : value);
  const kept = Object.entries(attributes).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([name, value]) => [name, trim(value)]));
}
