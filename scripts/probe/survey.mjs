// Searches every type of one release, and counts what could be reached.
import { Resource } from "./resource.mjs";
import { fieldAt, fieldsOf } from "./schema.mjs";
import { Search, argumentsOf } from "./search.mjs";

/** @import { Pair } from "./samples.mjs" */
/** @import { JsonSchema } from "./schema.mjs" */
/** @import { Hit } from "./search.mjs" */
/** @import { Supervisor } from "./supervisor.mjs" */

/** A few types have thousands of arguments. What is left of one after this long counts as not probed. */
const MOST_MS_A_TYPE = 60_000;
const MOST_CRASHES_A_TYPE = 8;

/**
 * @param {Supervisor} provider
 * @param {JsonSchema["resource_schemas"]} types
 * @param {Record<string, Record<string, Pair>>} given
 */
export async function survey(provider, types, given) {
  const coverage = { types: 0, types_probed: 0, arguments: 0, arguments_probed: 0 };
  /** @type {Hit[]} */
  const hits = [];
  for (const [type, schema] of Object.entries(types)) {
    const fields = fieldsOf(schema.block);
    const [inputs, deadline] = [argumentsOf(fields), Date.now() + MOST_MS_A_TYPE];
    let [probed, crashes] = [0, 0];
    const search = await provider.survive((plugin) =>
      Search.prepare(new Resource(plugin, type, fields, given[type] ?? {})),
    );
    for (const input of inputs) {
      if (!search || Date.now() > deadline || crashes > MOST_CRASHES_A_TYPE) break;
      const found = await provider.survive((plugin) => search.through(plugin).hits(input));
      crashes += Number(found === null);
      probed += Number(Boolean(found));
      hits.push(...(found ?? []));
    }
    coverage.types += 1;
    coverage.types_probed += Number(probed > 0);
    coverage.arguments += inputs.length;
    coverage.arguments_probed += probed;
    console.error(`${type}: ${probed} of ${inputs.length} arguments`);
  }
  return { coverage, hits };
}

/**
 * By `TYPE.INPUT`: the other arguments that a hit depends on.
 * @param {Supervisor} provider
 * @param {JsonSchema["resource_schemas"]} types
 * @param {Record<string, Record<string, Pair>>} given
 * @param {Hit[]} hits
 */
export async function surveyConditions(provider, types, given, hits) {
  /** @type {Record<string, string[]>} */
  const conditions = {};
  for (const { type, input, trial } of hits) {
    const [key, fields] = [`${type}.${input}`, fieldsOf(types[type]?.block ?? {})];
    const field = fieldAt(fields, input);
    if (key in conditions || !field) continue;
    const found = await provider.survive(async (plugin) => {
      const search = await Search.prepare(new Resource(plugin, type, fields, given[type] ?? {}));
      return search?.conditions(field, trial);
    });
    // A hit whose conditions are not known must not count as sure.
    conditions[key] = found ?? [input];
    console.error(`${key} depends on: ${conditions[key].join(", ")}`);
  }
  return conditions;
}
