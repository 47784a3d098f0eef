// Plans each argument of a type once unknown and once known, and keeps the trials whose two plans disagree.
import { flatten } from "./schema.mjs";
import { UNKNOWN, holding, keepsPromise } from "./values.mjs";

/** @import { Resource } from "./resource.mjs" */
/** @import { Field } from "./schema.mjs" */
/** @import { Attributes, Settings, Value } from "./values.mjs" */

/**
 * @typedef {object} Trial
 * @property {"new" | "changed" | "unset"} start The resource is new, or the argument had another value, or none.
 * @property {"whole" | "element"} unknown
 * @property {string[]} switches The arguments that are set to true for it.
 * @property {0 | 1} final Which of its two samples the argument ends as.
 */

/**
 * @typedef {object} Hit
 * @property {string} type
 * @property {string} input
 * @property {Trial} trial
 * @property {boolean} someValues It passes when the argument ends as its other sample.
 * @property {[string, Value][]} settings With the unknown value in its place.
 * @property {Value} value What that turns out to be.
 * @property {Attributes | null} state
 */

const DEPTH = 4;
const MOST_BESIDES = 3;
/** What all types of a provider get from the same code, and what no one sets. */
const PLUMBING = /^(id|timeouts|tags_all|region)(\.|$)/;

/**
 * Inside a block, the legacy SDK takes an unknown flag, number or collection for an unset one. It does so for any type,
 * and the plan itself shows it, so a trial from unset would tell nothing new.
 * @param {Field} field
 */
function passesForUnset({ path, holds, nesting }) {
  return path.includes(".") && (holds !== "string" || nesting !== "single");
}

/** @param {Field[]} fields */
export function argumentsOf(fields) {
  const isPlain = (/** @type {Field} */ field) =>
    field.holds === "string" || field.holds === "number" || (field.holds === "bool" && !passesForUnset(field));
  return flatten(fields, DEPTH).filter((field) => field.settable && isPlain(field) && !PLUMBING.test(field.path));
}

export class Search {
  /**
   * Nothing if the provider plans no configuration of the type that could be found.
   * @param {Resource} resource
   */
  static async prepare(resource) {
    const base = await resource.accepted(new Map());
    const state = base && (await resource.state(base));
    if (!base || !state) return undefined;
    const search = new Search(resource, base);
    // Tags go first, as the second change that is least likely to matter by itself.
    const optional = argumentsOf(resource.fields).filter(({ path }) => !path.includes(".") && !base.has(path));
    for (const field of optional.sort((a, b) => Number(b.nesting === "map") - Number(a.nesting === "map"))) {
      const isSwitch = field.holds === "bool" && field.nesting === "single";
      if (!isSwitch && search.besides.length === MOST_BESIDES) continue;
      const value = holding(field, resource.sample(field, 1));
      const settings = new Map(base).set(field.path, value);
      if ((await resource.validate(settings)).length > 0) continue;
      const action = (await resource.plan(state, settings))?.action;
      if (isSwitch && action !== undefined) search.switches.push(field.path);
      else if (action === "update") search.besides.push([field.path, value]);
    }
    return search;
  }

  /** @type {string[]} */
  switches = [];
  /** @type {[string, Value][]} Changes in place, for an unknown argument that is planned as no change. */
  besides = [];

  /**
   * @param {Resource} resource
   * @param {Settings} base
   */
  constructor(resource, base) {
    this.resource = resource;
    this.base = base;
  }

  /**
   * Goes on with a provider that was started again.
   * @param {import("./plugin.mjs").Plugin} plugin
   */
  through(plugin) {
    this.resource.plugin = plugin;
    return this;
  }

  /**
   * Nothing if the provider plans no value of the argument that could be found.
   * @param {Field} input
   */
  async hits(input) {
    const settings = await this.resource.accepted(this.base, input);
    const state = settings && (await this.resource.state(settings));
    if (!settings || !state) return undefined;
    /** @type {Hit[]} */
    const hits = [];
    for (const start of /** @type {const} */ (["new", "changed", "unset"])) {
      if (start === "unset" && (this.base.has(input.path) || input.required || passesForUnset(input))) continue;
      for (const unknown of /** @type {const} */ (["whole", "element"])) {
        if (unknown === "element" && input.nesting === "single") continue;
        /** @type {Trial} */
        const trial = { start, unknown, switches: [], final: 1 };
        const hit = (await this.#try(settings, input, trial)) ?? (await this.#tryWithSwitch(settings, input, trial));
        if (hit) hits.push({ ...hit, someValues: !(await this.#try(settings, input, { ...hit.trial, final: 0 })) });
      }
    }
    return hits;
  }

  /**
   * The flags and choices around an argument that make its trial pass at some value.
   * @param {Field} input
   * @param {Trial} trial
   */
  async conditions(input, trial) {
    const { resource } = this;
    const settings = (await resource.accepted(this.base, input)) ?? this.base;
    const isAround = (/** @type {Field} */ { path }) => input.path.startsWith(path.replace(/\w+$/, ""));
    const others = flatten(resource.fields, DEPTH).filter((field) => field.settable && field !== input);
    const found = [];
    for (const other of others.filter(isAround).filter(({ path }) => !trial.switches.includes(path))) {
      for (const value of await resource.choices(this.base, other)) {
        const varied = new Map(settings).set(other.path, value);
        const isUsable = (await resource.validate(varied)).length === 0 && (await resource.state(varied));
        if (!isUsable || (await this.#try(varied, input, trial))) continue;
        found.push(other.path);
        break;
      }
    }
    return found;
  }

  /**
   * Sets all switches at once, which seldom matters, and looks for the one that does only then.
   * @param {Settings} settings
   * @param {Field} input
   * @param {Trial} trial
   */
  async #tryWithSwitch(settings, input, trial) {
    const switches = this.switches.filter((path) => !settings.has(path));
    if (trial.start === "new" || switches.length === 0 || input.path.includes(".")) return undefined;
    if (!(await this.#try(settings, input, { ...trial, switches }))) return undefined;
    for (const path of switches) {
      const hit = await this.#try(settings, input, { ...trial, switches: [path] });
      if (hit) return hit;
    }
    return undefined;
  }

  /**
   * @param {Settings} valid
   * @param {Field} input
   * @param {Trial} trial
   * @returns {Promise<Omit<Hit, "someValues"> | undefined>}
   */
  async #try(valid, input, trial) {
    const { resource } = this;
    /** @type {Settings} */
    const settings = new Map([...valid, ...trial.switches.map((path) => /** @type {const} */ ([path, true]))]);
    const before = new Map(settings).set(input.path, holding(input, resource.sample(input, trial.final ? 0 : 1)));
    if (trial.start === "unset") before.delete(input.path);
    const state = trial.start === "new" ? null : await resource.state(before);
    if (state === undefined) return undefined;

    const element = resource.sample(input, trial.final);
    settings.set(input.path, trial.unknown === "whole" ? UNKNOWN : holding(input, UNKNOWN));
    let early = await resource.plan(state, settings);
    for (const [path, value] of this.besides.filter(([path]) => !settings.has(path))) {
      if (early?.action !== "none") break;
      const known = new Map(settings).set(path, value).set(input.path, holding(input, element));
      if ((await resource.validate(known)).length === 0) early = await resource.plan(state, settings.set(path, value));
    }
    // The engine does not plan again what has no change, and plans a replacement again as something new.
    if (early?.action !== "create" && early?.action !== "update") return undefined;
    const late = await resource.plan(state, new Map(settings).set(input.path, holding(input, element)));
    if (!late || (late.action !== "replace" && keepsPromise(early.planned, late.planned))) return undefined;
    if (trial.start === "unset" && (await resource.validate(before)).length > 0) return undefined;
    const value = trial.unknown === "whole" ? holding(input, element) : element;
    return { type: resource.type, input: input.path, trial, settings: [...settings], value, state };
  }
}
