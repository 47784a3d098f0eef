// Generates the resources of the engine check: each takes a value from a file, and the value changes after the plan.
import { Seeded } from "./random.mjs";

/** @typedef {null | boolean | number | string | JsonArray | JsonObject} Json */
/** @typedef {Array<Json>} JsonArray */
/** @typedef {{ [key: string]: Json }} JsonObject */
/** @typedef {{ name: string, body: string, exists: boolean, planned: Json, final: Json }} Case */

const KEYS = ["a", "b", "Name", "cost centre", "k:v", "é", 'q"'];
const WORDS = ["", "a", "b", "one two", '"', "\\", "\n", "\t", "\x7f", "\u00a0", "é世😀", "<&>", "${x}", "│", "| >"];
const PHRASES = [", but now ", '"), ', "cty.True", "Error: x", '{"k":[1]}', "12", "a long run of words that wraps"];
const NUMBERS = [0, 1, -1, 80, 443, 0.5, 0.1, 1e6, -1234567, 1e-7, Number.MAX_SAFE_INTEGER];

/**
 * @param {number} count
 * @param {number} seed
 * @returns {Case[]}
 */
export function makeCases(count, seed) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, index) => {
    const name = `c${index}`;
    const { body, make, exists = false } = random.pick(forms(random));
    const [planned, final] = make();
    return { name, body: body.replaceAll("VALUE", `local.values.${name}`), exists, planned, final };
  });
}

/**
 * The ways in which a resource uses its value. Conversions give the types that JSON cannot spell.
 * @param {Random} random
 * @returns {{ body: string, make: () => [Json, Json], exists?: boolean }[]}
 */
function forms(random) {
  /** @type {(make: () => Json) => () => [Json, Json]} */
  const edited = (make) => () => {
    const planned = make();
    return [planned, random.edit(planned)];
  };
  const any = edited(() => random.value(3));
  /** @type {(element: () => Json) => () => [Json, Json]} */
  const lists = (element) => () => {
    const planned = random.several(element);
    return [planned, random.editList(planned, element)];
  };
  const strings = lists(() => random.string());
  const objects = lists(() => ({ port: random.pick(NUMBERS), name: random.string() }));
  /** @type {() => [Json, Json]} */
  const maps = () => {
    /** @type {() => [string, string]} */
    const entry = () => [random.pick(KEYS), random.string()];
    const planned = random.several(entry);
    return [Object.fromEntries(planned), Object.fromEntries(random.editList(planned, entry))];
  };
  return [
    { body: "input = VALUE", make: edited(() => random.primitive()) },
    { body: "input = VALUE", make: any },
    { body: "input = VALUE", make: any },
    { body: "input = tostring(VALUE)", make: () => [random.maybeString(), random.maybeString()] },
    { body: "input = tolist([for item in VALUE : tostring(item)])", make: lists(() => random.maybeString()) },
    { body: "input = tolist(VALUE)", make: objects },
    { body: "input = toset(VALUE)", make: strings },
    { body: "input = toset(VALUE)", make: objects },
    { body: "input = toset(concat(VALUE, [terraform_data.unknown.id]))", make: strings },
    { body: "input = tomap(VALUE)", make: maps },
    { body: "input = { known = VALUE, unknown = terraform_data.unknown.id }", make: any },
    { body: "input = sensitive(VALUE)", make: lists(() => `hush-${random.below(3)}`) },
    { body: 'input = { open = VALUE, secret = sensitive("hush-hush") }', make: any },
    { body: "input = VALUE", make: any, exists: true },
    {
      body: "input = local.values.run\n  triggers_replace = VALUE",
      make: () => ["old", random.pick(["old", "new"])],
      exists: true,
    },
  ];
}

class Random extends Seeded {
  /**
   * @template T
   * @param {() => T} make
   */
  several(make) {
    return Array.from({ length: this.below(4) }, make);
  }

  string() {
    return this.several(() => this.pick([...WORDS, ...PHRASES])).join("");
  }

  maybeString() {
    return this.below(3) === 0 ? null : this.string();
  }

  primitive() {
    return this.pick([null, true, false, this.pick(NUMBERS), this.pick(NUMBERS), this.string(), this.string()]);
  }

  /**
   * @param {number} depth
   * @returns {Json}
   */
  value(depth) {
    const shape = depth === 0 ? "primitive" : this.pick(["primitive", "array", "object"]);
    if (shape === "primitive") return this.primitive();
    const items = this.several(() => this.value(depth - 1));
    return shape === "array" ? items : Object.fromEntries(items.map((item) => [this.pick(KEYS), item]));
  }

  /**
   * A copy that differs in one place, or by chance in none.
   * @param {Json} value
   * @returns {Json}
   */
  edit(value) {
    if (value === null || this.below(6) === 0) return this.value(1);
    if (typeof value === "string") return this.string();
    if (typeof value === "number") return this.pick(NUMBERS);
    if (typeof value === "boolean") return !value;
    const entries = Object.entries(value);
    const at = this.below(entries.length);
    /** @type {[string, Json][]} */
    const edited =
      this.below(3) === 0
        ? this.editList(entries, () => [this.pick(KEYS), this.primitive()])
        : entries.map(([key, item], index) => [key, index === at ? this.edit(item) : item]);
    return Array.isArray(value) ? edited.map(([, item]) => item) : Object.fromEntries(edited);
  }

  /**
   * Reverses the items, or adds, removes or replaces one.
   * @template T
   * @param {T[]} items
   * @param {() => T} make
   */
  editList(items, make) {
    if (this.below(5) === 0) return items.toReversed();
    return items.toSpliced(this.below(items.length), this.below(2), ...this.pick([[], [make()], [make()]]));
  }
}
