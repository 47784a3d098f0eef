// Cuts a provider's schemas down to which attributes are read-only, sets or sensitive.
import { fieldsOf, flatten } from "./schema.mjs";

/** @import { Field, JsonSchema } from "./schema.mjs" */

/** @type {[string, (field: Field) => boolean, number][]} Each list, and how deep it goes. Every page load downloads them. */
const LISTS = [
  ["read_only", ({ settable, computed }) => computed && !settable, 1],
  ["sets", ({ settable, nesting }) => settable && nesting === "set", 1],
  ["sensitive", ({ sensitive }) => sensitive, 8],
];

/**
 * A line of TOML for each type that has any.
 * @param {string} release
 * @param {JsonSchema["resource_schemas"]} types
 */
export function distil(release, types) {
  const lines = Object.entries(types).flatMap(([type, { block }]) => {
    const fields = fieldsOf(block).filter(({ name }) => name !== "id");
    const lists = LISTS.flatMap(([name, test, depth]) => {
      const paths = flatten(fields, depth)
        .filter(test)
        .map(({ path }) => JSON.stringify(path));
      return paths.length > 0 ? `${name} = [${paths.join(", ")}]` : [];
    });
    return lists.length > 0 ? `${type} = { ${lists.join(", ")} }\n` : [];
  });
  return `# From release ${release}, by scripts/probe-providers.\n${lines.join("")}`;
}
