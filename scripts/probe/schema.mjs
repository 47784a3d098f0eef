// The output of `terraform providers schema -json`, as one tree of fields for blocks and attributes alike.

/** @typedef {import("./recursive.js").JsonType} JsonType */
/**
 * @typedef {object} JsonAttribute
 * @property {JsonType} [type]
 * @property {JsonBlock & { nesting_mode: string }} [nested_type]
 * @property {boolean} [required]
 * @property {boolean} [optional]
 * @property {boolean} [computed]
 * @property {boolean} [sensitive]
 * @property {boolean} [write_only]
 */
/**
 * @typedef {object} JsonBlock
 * @property {Record<string, JsonAttribute>} [attributes]
 * @property {Record<string, { nesting_mode: string, min_items?: number, block: JsonBlock }>} [block_types]
 */
/** @typedef {{ provider: { block: JsonBlock }, resource_schemas: Record<string, { version: number, block: JsonBlock }> }} JsonSchema */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} path Dotted, without indexes.
 * @property {string} nesting `single`, `list`, `set` or `map`.
 * @property {string} holds `string`, `number`, `bool`, `object`, or `other` for what the probe cannot fill.
 * @property {Field[]} fields Those of an `object`.
 * @property {boolean} isBlock
 * @property {boolean} required
 * @property {boolean} settable
 * @property {boolean} computed
 * @property {boolean} sensitive
 */

/**
 * @param {JsonBlock} block
 * @returns {Field[]}
 */
export function fieldsOf({ attributes = {}, block_types: blocks = {} }, prefix = "") {
  const ofAttributes = Object.entries(attributes).map(([name, attribute]) => {
    const { type = "dynamic", nested_type: nested, required = false, computed = false, sensitive = false } = attribute;
    const path = prefix + name;
    const settable = (required || attribute.optional === true) && attribute.write_only !== true;
    const shape = nested
      ? { nesting: nested.nesting_mode, holds: "object", fields: fieldsOf(nested, `${path}.`) }
      : shapeOf(type, path, settable);
    return { name, path, ...shape, isBlock: false, required, settable, computed, sensitive };
  });
  const ofBlocks = Object.entries(blocks).map(([name, { nesting_mode: nesting, min_items: least = 0, block }]) => {
    const path = prefix + name;
    const flags = { isBlock: true, required: least > 0, settable: true, computed: false, sensitive: false };
    return { name, path, nesting, holds: "object", fields: fieldsOf(block, `${path}.`), ...flags };
  });
  return [...ofAttributes, ...ofBlocks];
}

/**
 * @param {JsonType} type
 * @param {string} path
 * @param {boolean} optional
 * @returns {Pick<Field, "nesting" | "holds" | "fields">}
 */
function shapeOf(type, path, optional) {
  if (typeof type === "string") return { nesting: "single", holds: type === "dynamic" ? "other" : type, fields: [] };
  const [kind, inner] = type;
  if (kind === "object") {
    const members = Object.entries(/** @type {Record<string, JsonType>} */ (inner));
    const attributes = Object.fromEntries(members.map(([name, type]) => [name, { type, optional }]));
    return { nesting: "single", holds: "object", fields: fieldsOf({ attributes }, `${path}.`) };
  }
  const element = kind === "tuple" ? undefined : shapeOf(/** @type {JsonType} */ (inner), path, optional);
  return element?.nesting === "single" ? { ...element, nesting: kind } : { nesting: kind, holds: "other", fields: [] };
}

/**
 * The fields down to `depth` levels, the outer ones first. What is inside a read-only field is left out.
 * @param {Field[]} fields
 * @param {number} depth
 * @returns {Field[]}
 */
export function flatten(fields, depth) {
  if (depth === 0 || fields.length === 0) return [];
  const inner = fields.flatMap((field) => (field.settable ? field.fields : []));
  return [...fields, ...flatten(inner, depth - 1)];
}

/**
 * The field at a dotted path, or the last one on the way to it.
 * @param {Field[]} fields
 * @param {string} path
 * @returns {Field | undefined}
 */
export function fieldAt(fields, path) {
  const [name, ...rest] = path.split(".");
  const field = fields.find((field) => field.name === name);
  return field && (fieldAt(field.fields, rest.join(".")) ?? field);
}
