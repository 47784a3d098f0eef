// One resource type of a running provider: finds configurations that it accepts, and plans them as the engine would.
import { isDeepStrictEqual } from "node:util";

import { byComplaint, byName, listedIn } from "./samples.mjs";
import { fieldAt } from "./schema.mjs";
import { applied, configuration, holding, isObject, proposal } from "./values.mjs";

/** @import { Complaint, Plugin } from "./plugin.mjs" */
/** @import { Pair } from "./samples.mjs" */
/** @import { Field } from "./schema.mjs" */
/** @import { Attributes, Settings, Value } from "./values.mjs" */
/** @typedef {{ action: "create" | "replace" | "update" | "none", planned: Value }} Plan */

const MOST_REPAIRS = 30;
const MOST_CHOICES = 4;

export class Resource {
  /** @type {Map<string, { left: Pair[], tried: Set<string> }>} The first pair that is left is the one in use. */
  #samples = new Map();
  /** @type {Map<string, ReturnType<Plugin["plan"]>>} Many trials share a plan. */
  #plans = new Map();

  /**
   * @param {Plugin} plugin
   * @param {string} type
   * @param {Field[]} fields
   * @param {Record<string, Pair>} given Arguments to set, with values that no validator tells.
   */
  constructor(plugin, type, fields, given) {
    this.plugin = plugin;
    this.type = type;
    this.fields = fields;
    this.given = given;
    for (const [path, pair] of Object.entries(given)) this.#samples.set(path, { left: [pair], tried: new Set() });
  }

  /**
   * The first or second value for an argument, or one element of it.
   * @param {Field} field
   * @param {0 | 1} which
   */
  sample(field, which) {
    return this.#samplesOf(field).left[0]?.[which] ?? null;
  }

  /**
   * Settings that the provider accepts: `base`, and `wanted` with either of its values, and what else that takes.
   * @param {Settings} base
   * @param {Field} [wanted]
   */
  async accepted(base, wanted) {
    const settings = new Map(base);
    const needed = this.fields.filter(({ required, path }) => required || path in this.given);
    for (const field of wanted ? [wanted] : needed) this.#add(settings, field);
    for (let round = 0; round < MOST_REPAIRS; round += 1) {
      let complaints = await this.validate(settings);
      if (complaints.length === 0 && wanted) {
        complaints = await this.validate(new Map(settings).set(wanted.path, holding(wanted, this.sample(wanted, 1))));
      }
      const isValid = complaints.length === 0;
      if (isValid) ({ complaints } = await this.#ask(null, settings));
      if (complaints.length === 0) return settings;
      // One rule of a provider often raises several complaints.
      const byPath = new Map(complaints.map((complaint) => [complaint.path, complaint]));
      const structural = complaints.some((complaint) => this.#restructure(settings, complaint, wanted?.path ?? ""));
      if (!structural && (isValid || ![...byPath.values()].every((it) => this.#resample(settings, it, wanted)))) break;
    }
    return undefined;
  }

  /**
   * The first few values of an argument that has only a few.
   * @param {Settings} base
   * @param {Field} field
   * @returns {Promise<Value[]>}
   */
  async choices(base, field) {
    if (field.nesting !== "single" || field.holds !== "string") return field.holds === "bool" ? [true, false] : [];
    const settings = new Map(base);
    this.#add(settings, field);
    const complaints = await this.validate(settings.set(field.path, "none of them"));
    return listedIn(complaints.find(({ path }) => path === field.path)?.text ?? "").slice(0, MOST_CHOICES);
  }

  /** @param {Settings} settings */
  validate(settings) {
    return this.plugin.validate(this.type, configuration(this.fields, settings));
  }

  /**
   * @param {Attributes | null} prior
   * @param {Settings} settings
   * @returns {Promise<Plan | undefined>} Nothing if the provider refuses.
   */
  async plan(prior, settings) {
    const { complaints, planned, replace } = await this.#ask(prior, settings);
    if (complaints.length > 0) return undefined;
    if (prior === null) return { action: "create", planned };
    if (replace.some((path) => !isDeepStrictEqual(at(prior, path), at(planned, path)))) {
      return { action: "replace", planned };
    }
    return { action: isDeepStrictEqual(prior, planned) ? "none" : "update", planned };
  }

  /**
   * Really makes the change. Nothing if the provider or its service refuses.
   * @param {Attributes | null} prior
   * @param {Settings} settings
   */
  async apply(prior, settings) {
    const { planned, memo } = await this.#ask(prior, settings);
    const result = await this.plugin.apply(
      this.type,
      { prior, planned, config: configuration(this.fields, settings) },
      memo,
    );
    return isObject(result) ? result : undefined;
  }

  /**
   * A made-up state of a resource that was created with these settings.
   * @param {Settings} settings
   */
  async state(settings) {
    const planned = (await this.plan(null, settings))?.planned;
    return isObject(planned) ? applied(this.fields, planned, (field) => this.sample(field, 0)) : undefined;
  }

  /**
   * @param {Attributes | null} prior
   * @param {Settings} settings
   */
  #ask(prior, settings) {
    const config = configuration(this.fields, settings);
    const key = JSON.stringify([prior, config]);
    const reply =
      this.#plans.get(key) ??
      this.plugin.plan(this.type, { prior, config, proposed: proposal(this.fields, prior, config) });
    this.#plans.set(key, reply);
    return reply;
  }

  /** @param {Field} field */
  #samplesOf(field) {
    const samples = this.#samples.get(field.path) ?? { left: byName(field), tried: new Set() };
    this.#samples.set(field.path, samples);
    return samples;
  }

  /**
   * Sets a field, the blocks around it, and what each of those requires.
   * @param {Settings} settings
   * @param {Field} field
   */
  #add(settings, field) {
    if (settings.has(field.path)) return;
    settings.set(field.path, field.holds === "object" ? {} : holding(field, this.sample(field, 0)));
    const parent = fieldAt(this.fields, field.path.split(".").slice(0, -1).join("."));
    for (const other of [parent ?? [], field.fields.filter(({ required }) => required)].flat()) {
      this.#add(settings, other);
    }
  }

  /**
   * Adds or removes the arguments that a complaint names. False if it is not about which are set.
   * @param {Settings} settings
   * @param {Complaint} complaint
   * @param {string} kept
   */
  #restructure(settings, { text, path }, kept) {
    const parent = path.split(".").slice(0, -1).join(".");
    const words = [...(text.replace(/\.\d+|\[[^\]a-z]*\]/g, "").match(/(?<=^|[`"',[ ])[a-z][\w.]*\w/g) ?? []), path];
    /** @type {(path: string) => Field[]} */
    const exactly = (path) => [fieldAt(this.fields, path) ?? []].flat().filter((field) => field.path === path);
    const named = words.flatMap((word) => [...exactly(`${parent}.${word}`), ...exactly(word)].slice(0, 1));
    if (
      /conflicts with|only one of .* can be|cannot be (specified|configured|set)|\d+ attributes specified/i.test(text)
    ) {
      const surplus = named.findLast((field) => settings.has(field.path) && !`${kept}.`.startsWith(`${field.path}.`));
      const isInside = (/** @type {string} */ key) => `${key}.`.startsWith(`${surplus?.path ?? ""}.`);
      for (const key of [...settings.keys()].filter(isInside)) settings.delete(key);
      return surplus !== undefined;
    }
    if (!/must be (specified|configured|set)|required|at least 1 (element|block)/i.test(text)) return false;
    const missing = named.find((field) => field.settable && field.holds !== "other" && !settings.has(field.path));
    if (missing) this.#add(settings, missing);
    return missing !== undefined;
  }

  /**
   * Gives the argument that a complaint is about its next value. False if there is none.
   * @param {Settings} settings
   * @param {Complaint} complaint
   * @param {Field} [wanted]
   */
  #resample(settings, { text, path }, wanted) {
    const blamed = fieldAt(this.fields, path);
    // The legacy SDK names only the set, for an argument inside one.
    const isNamed = (/** @type {string} */ key) => key.startsWith(path) && text.includes(key.split(".").at(-1) ?? "");
    const inner = fieldAt(
      this.fields,
      [...settings.keys()].filter(isNamed).sort((a, b) => b.length - a.length)[0] ?? "",
    );
    const field = [blamed, inner, wanted].find((field) => field && field.holds !== "object");
    if (!field) return false;
    const samples = this.#samplesOf(field);
    samples.tried.add(String(samples.left[0]));
    samples.left = [...byComplaint(field, text), ...samples.left].filter((pair) => !samples.tried.has(String(pair)));
    settings.set(field.path, holding(field, this.sample(field, 0)));
    return samples.left.length > 0;
  }
}

/**
 * @param {Value | undefined} value
 * @param {(string | number)[]} path
 * @returns {Value}
 */
function at(value, [step, ...rest]) {
  if (step === undefined) return value ?? null;
  if (Array.isArray(value)) return at(value[Number(step)], rest);
  return isObject(value) ? at(value[step], rest) : (value ?? null);
}
