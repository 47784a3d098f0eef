// Applies hits with the real engine, many in one run, and has plandiff read the errors.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { mainFile, stateFile, withoutNulls } from "./reproduction.mjs";
import { fieldsOf } from "./schema.mjs";

/** @import { Engine } from "./engine.mjs" */
/** @import { JsonSchema } from "./schema.mjs" */
/** @import { Hit } from "./search.mjs" */
/** @typedef {JsonSchema["resource_schemas"]} Types */
/** @typedef {{ diagnostic: string, address: string, path: string | null, kind: string }} Failure */

const HITS_A_RUN = 400;
const MOST_PLANS = 6;

/**
 * For each hit, the errors of the engine's final-plan check; null if the engine refused to plan it.
 * @param {Engine} engine
 * @param {Types} searched The schemas that the hits were found with.
 * @param {Hit[]} hits
 * @param {string} plandiff
 */
export async function confirm(engine, searched, hits, plandiff) {
  const { types } = await engine.configure();
  /** @type {(Failure[] | null)[]} */
  const failures = hits.map(() => null);
  let left = [...hits.entries()].filter(([, { type }]) => type in types);
  while (left.length > 0) {
    const batch = new Map(left.slice(0, HITS_A_RUN));
    for (const [number, hit] of batch) {
      writeFileSync(
        fileOf(engine, number),
        mainFile(hit, fieldsOf(searched[hit.type]?.block ?? {}), `probe_${number}`),
      );
    }
    await plan(engine, types, batch);
    const outcomes = await apply(engine, plandiff);
    // A hit that passes may go on to crash the provider, and so keep others from their check. Those are tried again.
    const unchecked = [...batch].filter(([number]) => !outcomes.has(number));
    for (const [number, errors] of outcomes) failures[number] = errors;
    for (const number of batch.keys()) rmSync(fileOf(engine, number));
    left = [...(outcomes.size > 0 ? unchecked : []), ...left.slice(HITS_A_RUN)];
  }
  return failures;
}

/**
 * By number, the errors of each hit that was checked. One that has none was started.
 * @param {Engine} engine
 * @param {string} plandiff
 */
async function apply(engine, plandiff) {
  const input = await engine.run("apply", "-json", "-parallelism=50", "tfplan");
  const started = input.matchAll(/"@message":"(?!terraform_data)\w+\.probe_(\d+): (?:Creating|Modifying|Destroying)/g);
  /** @type {Map<number, Failure[]>} */
  const outcomes = new Map([...started].map(([, number]) => [Number(number), []]));
  const printed = execFileSync(plandiff, ["-", "--format", "json"], { input, encoding: "utf8", maxBuffer: 1 << 29 });
  /** @type {unknown} */
  const report = JSON.parse(printed);
  for (const failure of /** @type {{ diagnostics: Failure[] }} */ (report).diagnostics) {
    const number = Number(failure.address.split("probe_")[1]);
    if (failure.diagnostic === "final_plan") outcomes.set(number, [...(outcomes.get(number) ?? []), failure]);
  }
  return outcomes;
}

/**
 * Plans a batch, and drops the hits that the engine refuses, such as one with an argument that an older release lacks.
 * @param {Engine} engine
 * @param {Types} types
 * @param {Map<number, Hit>} batch
 */
async function plan(engine, types, batch) {
  for (let round = 0; round < MOST_PLANS; round += 1) {
    const objects = [...batch].flatMap(([number, { type, state }]) =>
      state
        ? { type, name: `probe_${number}`, version: types[type]?.version ?? 0, attributes: withoutNulls(state) }
        : [],
    );
    writeFileSync(join(engine.folder, "terraform.tfstate"), stateFile(engine.provider, objects));
    const lines = (await engine.run("plan", "-json", "-refresh=false", "-out=tfplan")).split("\n");
    const errors = lines.filter((line) => line.startsWith('{"@level":"error"'));
    if (errors.length === 0) return;
    for (const [, number] of errors.join().matchAll(/probe_(\d+)/g)) {
      if (batch.delete(Number(number))) rmSync(fileOf(engine, Number(number)));
    }
  }
  throw new Error(`no plan could be made in ${engine.folder}`);
}

/** @type {(engine: Engine, number: number) => string} */
const fileOf = (engine, number) => join(engine.folder, `probe_${number}.tf`);
