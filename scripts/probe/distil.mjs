// Cuts a provider's schemas down to which attributes are read-only, sets or sensitive.
import { fieldsOf, flatten } from "./schema.mjs";

/** @import { Field, JsonSchema } from "./schema.mjs" */

/** @type {[(field: Field) => boolean, number][]} Each column, and how deep it goes. Every page load downloads them. */
const COLUMNS = [
  [({ settable, computed }) => computed && !settable, 1],
  [({ settable, nesting }) => settable && nesting === "set", 1],
  [({ sensitive }) => sensitive, 8],
];

/**
 * A line for each type that has any: its name and the columns, with tabs between them.
 * @param {string} release
 * @param {JsonSchema["resource_schemas"]} types
 */
export function distil(release, types) {
  const lines = Object.entries(types).flatMap(([type, { block }]) => {
    const fields = fieldsOf(block).filter(({ name }) => name !== "id");
    const lists = COLUMNS.map(([test, depth]) => flatten(fields, depth).filter(test));
    const line = [type, ...lists.map((list) => list.map(({ path }) => path).join(" "))].join("\t").trimEnd();
    return line === type ? [] : `${line}\n`;
  });
  return `# From release ${release}, by scripts/probe-providers: type, read-only, sets, sensitive.\n${lines.join("")}`;
}
