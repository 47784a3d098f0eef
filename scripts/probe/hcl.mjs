// Writes settings as HCL.
import { configuration, holding, isObject, isUnknown } from "./values.mjs";

/** @import { Field } from "./schema.mjs" */
/** @import { Settings, Value } from "./values.mjs" */

/**
 * @param {string} header
 * @param {Field[]} fields
 * @param {Settings} settings
 * @param {string} unknown The expression that stands for an unknown value.
 * @returns {string}
 */
export function block(header, fields, settings, unknown = "") {
  const lines = fields.flatMap((field) => {
    const value = settings.get(field.path);
    if (value === undefined) return [];
    if (field.isBlock) return block(field.name, field.fields, settings, unknown).split("\n");
    const whole = field.holds === "object" ? holding(field, configuration(field.fields, settings)) : value;
    return `${field.name} = ${literal(whole, unknown)}`;
  });
  return [`${header} {`, ...lines.map((line) => `  ${line}`), "}"].join("\n");
}

/**
 * @param {Value} value
 * @param {string} unknown
 * @returns {string}
 */
export function literal(value, unknown = "") {
  if (isUnknown(value)) return unknown;
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, unknown)).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
  const members = Object.entries(value).map(([name, member]) => `${name} = ${literal(member, unknown)}`);
  return `{ ${members.join(", ")} }`;
}
