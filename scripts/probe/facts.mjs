// Turns the hits that the engine confirmed into a file of catalogue/reproduced.
import { stringify } from "smol-toml";

import { mainFile, withoutNulls } from "./reproduction.mjs";
import { fieldsOf } from "./schema.mjs";

/** @import { Failure } from "./confirm.mjs" */
/** @import { JsonSchema } from "./schema.mjs" */
/** @import { Hit } from "./search.mjs" */
/** @typedef {{ release: string, failures: (Failure[] | null)[] }} Apply The errors of each hit on one release. */
/** @typedef {{ hit: Hit, fails: string, kind: string, reproduced_in: string[], passed_in: string[] }} Confirmed */

/**
 * The hits that fail on the newest release, each with its most telling error.
 * @param {Hit[]} hits
 * @param {Apply[]} applies The newest first.
 * @returns {Confirmed[]}
 */
export function confirmed(hits, applies) {
  return hits.flatMap((hit, number) => {
    const [first] = (applies[0]?.failures[number] ?? [])
      .map(dotted)
      .sort((a, b) => rank(hit, a).localeCompare(rank(hit, b)));
    if (!first) return [];
    /** @type {(test: (errors: Failure[]) => boolean) => string[]} */
    const releases = (test) =>
      applies.flatMap(({ release, failures: { [number]: errors } }) => (errors && test(errors) ? release : []));
    const reproduced = releases((errors) => errors.some((error) => dotted(error).fails === first.fails));
    return { hit, ...first, reproduced_in: reproduced, passed_in: releases((errors) => errors.length === 0) };
  });
}

/** @param {Failure} failure */
function dotted({ path, kind }) {
  return { fails: (path ?? "").replace(/\[[^\]]*\]/g, "").slice(1), kind };
}

/**
 * A changed action explains all other errors, and an error in the input itself explains what is made from it.
 * @param {Hit} hit
 * @param {{ fails: string, kind: string }} error
 */
function rank({ input }, { fails, kind }) {
  return `${kind === "action_changed" ? 0 : `${input}.`.startsWith(`${fails}.`) ? 1 : 2}${fails}${kind}`;
}

/** @param {Confirmed} fault */
function patternOf({ hit: { input }, fails, kind }) {
  if (kind === "action_changed") return "unknown-forces-replace";
  if (/^(tags_all|(effective|terraform)_(labels|annotations))$/.test(fails.split(".").at(-1) ?? "")) {
    return "merged-tags-unknown";
  }
  if (input.startsWith(`${fails}.`) && kind === "set_uncorrelated") return "set-element-mismatch";
  return `${fails}.`.startsWith(`${input}.`) || kind === "was_null"
    ? "unknown-planned-as-empty"
    : "computed-not-unknown";
}

/**
 * Trials of one argument that fail alike become one fault, with the reproduction of the first.
 * @param {Confirmed[]} faults
 * @param {Record<string, string[]>} conditions By `TYPE.INPUT`: the other arguments that can make it pass.
 * @param {JsonSchema["resource_schemas"]} types
 * @param {Record<string, number>} coverage
 */
export function factsFile(faults, conditions, types, coverage) {
  /** @type {Map<string, ReturnType<typeof describe>>} */
  const merged = new Map();
  for (const fault of faults) {
    const { type, input, trial, someValues } = fault.hit;
    const key = JSON.stringify([type, input, trial.switches, someValues, { ...fault, hit: null }]);
    const entry = merged.get(key) ?? describe(fault, conditions[`${type}.${input}`] ?? [], types[type]);
    entry.when.push(trial.unknown === "whole" ? trial.start : `${trial.start}-element`);
    merged.set(key, entry);
  }
  return `# Written by scripts/probe-providers.\n\n${stringify({ coverage, faults: [...merged.values()] }).trimEnd()}\n`;
}

/**
 * @param {Confirmed} fault
 * @param {string[]} conditions
 * @param {JsonSchema["resource_schemas"][string] | undefined} schema
 */
function describe(fault, conditions, schema) {
  const { hit, reproduced_in, passed_in, fails, kind } = fault;
  // What a provider makes of an unrelated value may hang on the made-up one in the state.
  const isUnrelated = fails !== "" && !`${hit.input}.`.startsWith(`${fails}.`) && kind !== "became_unknown";
  const state = hit.state && { schema_version: schema?.version, attributes: withoutNulls(hit.state) };
  return {
    type: hit.type,
    input: hit.input,
    when: /** @type {string[]} */ ([]),
    switch: hit.trial.switches[0],
    some_values: hit.someValues || isUnrelated || undefined,
    depends_on: conditions.length > 0 ? conditions : undefined,
    fails,
    kind,
    pattern: patternOf(fault),
    reproduced_in,
    passed_in: passed_in.length > 0 ? passed_in : undefined,
    configuration: mainFile(hit, fieldsOf(schema?.block ?? {}), "example"),
    state: state ? JSON.stringify(state) : undefined,
  };
}
