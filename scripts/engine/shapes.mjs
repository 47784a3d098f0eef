// Shapes of values. Each can make a value, and edit one of its own in one place.

/** @typedef {import("./cases.mjs").Json} Json */
/** @typedef {import("./cases.mjs").JsonObject} JsonObject */
/** @typedef {import("./random.mjs").Seeded} Seeded */
/** @typedef {{ make: (random: Seeded) => Json, edit: (value: Json, random: Seeded) => Json }} Shape */

/**
 * One of a few values. They are few so that the elements of a list look alike.
 * @param {Json[]} choices
 * @returns {Shape}
 */
export function oneOf(...choices) {
  return {
    make: (random) => random.pick(choices),
    edit: (value, random) => random.pick(choices.filter((choice) => choice !== value)) ?? value,
  };
}

/**
 * @param {Shape} element
 * @returns {Shape}
 */
export function list(element, least = 0, most = 6) {
  return {
    make: (random) => Array.from({ length: least + random.below(most - least + 1) }, () => element.make(random)),
    edit(value, random) {
      const items = /** @type {Json[]} */ (value);
      const [at, other] = [random.below(items.length), random.below(items.length)];
      const [item = null, otherItem = null] = [items[at], items[other]];
      const way = items.length === 0 ? "add" : random.pick(["add", "remove", "swap", "move", "edit", "edit", "trade"]);
      if (way === "add") return items.toSpliced(random.below(items.length + 1), 0, element.make(random));
      if (way === "remove" && items.length > least) return items.toSpliced(at, 1);
      if (way === "swap") return items.with(at, otherItem).with(other, item);
      if (way === "move") return items.toSpliced(at, 1).toSpliced(other, 0, item);
      if (way === "trade" && isObject(item) && isObject(otherItem)) {
        // Two objects exchange one field, so that both sides of the list hold the same leaves.
        const key = random.pick(Object.keys(item).filter((key) => key in otherItem));
        /** @type {(to: JsonObject, from: JsonObject) => Json} */
        const take = (to, from) => (key ? { ...to, [key]: from[key] ?? null } : to);
        return items.with(at, take(item, otherItem)).with(other, take(otherItem, item));
      }
      return items.with(at, element.edit(item, random));
    },
  };
}

/**
 * An object. A key that ends with `?` may be missing.
 * @param {Record<string, Shape>} fields
 * @returns {Shape}
 */
export function record(fields) {
  const all = Object.entries(fields).map(([key, shape]) => ({
    key: key.replace(/\?$/, ""),
    isOptional: key.endsWith("?"),
    shape,
  }));
  return {
    make(random) {
      const present = all.filter(({ isOptional }) => !isOptional || random.below(3) > 0);
      return Object.fromEntries(present.map(({ key, shape }) => [key, shape.make(random)]));
    },
    edit(value, random) {
      const { key, isOptional, shape } = random.pick(all);
      const { [key]: old, ...others } = /** @type {JsonObject} */ (value);
      if (old === undefined) return { ...others, [key]: shape.make(random) };
      return isOptional && random.below(3) === 0 ? others : { ...others, [key]: shape.edit(old, random) };
    },
  };
}

/**
 * A string of JSON. One edit in six changes only its white space.
 * @param {Shape} shape
 * @returns {Shape}
 */
export function document(shape) {
  return {
    make: (random) => JSON.stringify(shape.make(random)),
    edit(value, random) {
      const text = /** @type {string} */ (value);
      /** @type {unknown} */
      const parsed = JSON.parse(text);
      if (random.below(6) === 0) return JSON.stringify(parsed, null, text.includes("\n") ? 0 : 2);
      return JSON.stringify(shape.edit(/** @type {Json} */ (parsed), random));
    },
  };
}

/**
 * A string of several lines. One edit in three changes only how they end.
 * @param {Shape} line
 * @returns {Shape}
 */
export function heredoc(line) {
  const lines = list(line, 2, 8);
  /** @type {(items: Json) => string} */
  const join = (items) => {
    const texts = /** @type {string[]} */ (items);
    return `${texts.join("\n")}\n`;
  };
  return {
    make: (random) => join(lines.make(random)),
    edit(value, random) {
      const text = /** @type {string} */ (value);
      const endings = [text.replace(/\r?\n/g, "\r\n"), text.trimEnd(), `${text}\n`];
      return random.below(3) === 0 ? random.pick(endings) : join(lines.edit(text.trimEnd().split(/\r?\n/), random));
    },
  };
}

/**
 * A value of one of several shapes, which an edit replaces with one of any of them.
 * @param {Shape[]} shapes
 * @returns {Shape}
 */
export function anyOf(...shapes) {
  return { make: (random) => random.pick(shapes).make(random), edit: (_, random) => random.pick(shapes).make(random) };
}

/**
 * @param {Json} value
 * @returns {value is JsonObject}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
