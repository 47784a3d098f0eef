// Creates each type on a mock of its service, updates one argument at a time, and sees which values move unplanned.
import { isDeepStrictEqual } from "node:util";

import { Resource } from "./resource.mjs";
import { fieldsOf } from "./schema.mjs";
import { argumentsOf } from "./search.mjs";
import { holding, isEmpty, isObject, keepsPromise } from "./values.mjs";

/** @import { Pair } from "./samples.mjs" */
/** @import { Field, JsonSchema } from "./schema.mjs" */
/** @import { Attributes, Settings, Value } from "./values.mjs" */
/** @typedef {{ type: string, given: Record<string, Pair>, settings: Settings, state: Attributes }} Created */

/** A type may need another, which needs a third. */
const ROUNDS = 3;
/** Most of the time goes into waiting for a mock to report that it is ready. */
const TYPES_A_PROCESS = 5;
const MOST_MS_A_TYPE = 120_000;

export class Updates {
  /** @type {Map<string, Created>} */
  #created = new Map();

  /**
   * @param {import("./supervisor.mjs").Supervisor[]} supervisors Several, so that a crash takes few types with it.
   * @param {JsonSchema["resource_schemas"]} types
   * @param {import("./providers.mjs").Provider} provider
   */
  constructor(supervisors, types, provider) {
    this.supervisors = supervisors;
    this.types = types;
    this.provider = provider;
  }

  /** Prints a line for each value that moved. */
  async survey() {
    /** @type {Map<string, string>} */
    const tried = new Map();
    for (let round = 0; round < ROUNDS; round += 1) {
      const left = Object.keys(this.types).filter((type) => !this.#created.has(type));
      await this.#forEach(left, async (type, resource) => {
        const key = JSON.stringify(resource.given);
        if (tried.get(type) !== key) await this.#create(resource);
        tried.set(type, key);
      });
      console.error(`${this.#created.size} of ${Object.keys(this.types).length} types are created`);
    }
    // The latest first, because renaming a resource may break those that refer to it.
    await this.#forEach([...this.#created.keys()].reverse(), (_type, resource) => this.#update(resource));
  }

  /**
   * @param {string[]} types
   * @param {(type: string, resource: Resource) => Promise<void>} visit
   */
  async #forEach(types, visit) {
    const work = async (/** @type {import("./supervisor.mjs").Supervisor} */ supervisor) => {
      for (let type = types.shift(); type !== undefined; type = types.shift()) {
        const fields = fieldsOf(this.types[type]?.block ?? {});
        const given = this.#created.get(type)?.given ?? {
          ...this.#references(type, fields),
          ...this.provider.given?.[type],
        };
        await supervisor.survive((plugin) => visit(type, new Resource(plugin, type, fields, given)));
      }
    };
    await Promise.all(this.supervisors.flatMap((it) => Array.from({ length: TYPES_A_PROCESS }, () => work(it))));
  }

  /**
   * Values for the required arguments that name a resource which exists by now, such as `vpc_id` or `registry_arn`.
   * @param {string} type
   * @param {Field[]} fields
   */
  #references(type, fields) {
    const words = type.split("_");
    /** @type {Record<string, Pair>} */
    const given = {};
    for (const { name } of fields.filter(({ required, holds }) => required && holds === "string")) {
      const [, stem = name, attribute = "id"] = /^(.+)_(id|arn|name)s?$/.exec(name) ?? [];
      const owners = words.map((_word, count) => [...words.slice(0, words.length - count), stem].join("_"));
      const others = [...this.#created.keys()].filter((other) => other.endsWith(`_${stem.split("_").at(-1) ?? ""}`));
      const [owner = ""] = [...owners.filter((it) => this.#created.has(it)), ...(name === stem ? [] : others)];
      const state = this.#created.get(owner)?.state;
      const value = state?.[name] ?? state?.[attribute];
      if (typeof value === "string") given[name] = [value, value];
    }
    return given;
  }

  /** @param {Resource} resource */
  async #create(resource) {
    const settings = await resource.accepted(new Map());
    const state = settings && (await resource.apply(null, settings));
    if (state) this.#created.set(resource.type, { type: resource.type, given: resource.given, settings, state });
  }

  /** @param {Resource} resource */
  async #update(resource) {
    const created = this.#created.get(resource.type);
    const base = await resource.accepted(new Map());
    if (!created || !base) return;
    let { settings, state } = created;
    const deadline = Date.now() + MOST_MS_A_TYPE;
    for (const input of argumentsOf(resource.fields).filter(({ path }) => path.split(".").length <= 2)) {
      const accepted = Date.now() < deadline ? await resource.accepted(base, input) : undefined;
      if (!accepted) continue;
      const next = new Map([...accepted, ...settings]).set(input.path, holding(input, resource.sample(input, 1)));
      const plan = (await resource.validate(next)).length === 0 ? await resource.plan(state, next) : undefined;
      const result = plan?.action === "update" ? await resource.apply(state, next) : undefined;
      if (!result || !isObject(plan?.planned)) continue;
      for (const { name } of resource.fields.filter(({ computed, path }) => computed && !next.has(path))) {
        const [planned = null, actual = null] = [plan.planned[name], result[name]];
        if (keepsPromise(planned, actual) || isBlank(actual) || !isDeepStrictEqual(planned, state[name])) continue;
        console.log([resource.type, name, input.path, JSON.stringify(planned), JSON.stringify(actual)].join("\t"));
      }
      [settings, state] = [next, result];
    }
  }
}

/** @param {Value} value */
function isBlank(value) {
  return !value || isEmpty(value);
}
