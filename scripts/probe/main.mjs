// Probes providers and writes what it finds into the catalogue. scripts/probe-providers runs it without a network.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { decode, encode } from "@msgpack/msgpack";

import { install } from "../lib/releases.mjs";
import { confirm } from "./confirm.mjs";
import { distil } from "./distil.mjs";
import { Engine } from "./engine.mjs";
import { confirmed, factsFile } from "./facts.mjs";
import { MOTO_SERVICES, startMock, startMoto } from "./mock.mjs";
import { Plugin } from "./plugin.mjs";
import { ENGINE, PROVIDERS } from "./providers.mjs";
import { Supervisor } from "./supervisor.mjs";
import { Updates } from "./updates.mjs";
import { survey, surveyConditions } from "./survey.mjs";
import { configuration } from "./values.mjs";

/** @import { Places } from "./engine.mjs" */

const PROCESSES = 8;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    fetch: { type: "boolean" },
    updates: { type: "boolean" },
    plandiff: { type: "string", default: "plandiff" },
    cache: { type: "string", default: "releases" },
    scratch: { type: "string", default: "probe" },
  },
});
const chosen = (positionals.length > 0 ? positionals : Object.keys(PROVIDERS)).map((name) => {
  const provider = PROVIDERS[name];
  if (!provider) throw new Error(`${name} is not listed in scripts/probe/providers.mjs`);
  return { name, ...provider };
});

/**
 * The result of a long step, which a run that was broken off need not repeat.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} step
 */
async function kept(name, step) {
  const file = join(options.scratch, `${name}.msgpack`);
  if (!existsSync(file)) writeFileSync(file, encode(await step()));
  return /** @type {T} */ (decode(readFileSync(file)));
}

/**
 * The newest release of a provider: its schemas, and its process.
 * @param {(typeof chosen)[number]} provider
 * @param {Places} places
 */
async function open({ name, releases: [newest] }, places) {
  const engine = await Engine.start(name, newest, places);
  const { types, fields, settings } = await engine.configure();
  const program = install(options.cache, `terraform-provider-${name}`, newest);
  return { types, start: () => Plugin.start(program, configuration(fields, settings), engine) };
}

/**
 * @param {(typeof chosen)[number]} provider
 * @param {Places} places
 */
async function probe(provider, places) {
  const { name, releases, given = {} } = provider;
  const [newest, { types, start }] = [releases[0], await open(provider, places)];
  const supervisor = new Supervisor(start, "restart");
  writeFileSync(`catalogue/schemas/${name}.toml`, distil(newest, types));

  const { coverage, hits } = await kept(`${name}-${newest}-hits`, () => survey(supervisor, types, given));
  const applies = [];
  for (const release of releases) {
    const apply = async () => confirm(await Engine.start(name, release, places), types, hits, options.plandiff);
    applies.push({ release, failures: await kept(`${name}-${release}-failures`, apply) });
  }
  const faults = confirmed(hits, applies);
  // Where the input itself is planned wrongly, a user's plan shows whether the conditions are met.
  const unseen = faults.filter(({ hit, fails }) => fails !== hit.input && !hit.someValues).map(({ hit }) => hit);
  const conditions = await kept(`${name}-${newest}-conditions`, () =>
    surveyConditions(supervisor, types, given, unseen),
  );
  await supervisor.stop();
  writeFileSync(`catalogue/reproduced/${name}.toml`, factsFile(faults, conditions, types, coverage));
}

/**
 * @param {(typeof chosen)[number]} provider
 * @param {Places} places
 */
async function surveyUpdates(provider, places) {
  if (provider.name !== "aws") throw new Error("--updates has a mock only for aws");
  await startMoto();
  const { types, start } = await open(provider, places);
  const supervisors = Array.from({ length: PROCESSES }, () => new Supervisor(start, "go on"));
  const mocked = Object.entries(types).filter(([type]) => MOTO_SERVICES.some((name) => type.startsWith(`aws_${name}`)));
  await new Updates(supervisors, Object.fromEntries(mocked), provider).survey();
  await Promise.all(supervisors.map((supervisor) => supervisor.stop()));
}

if (options.fetch) {
  install(options.cache, "terraform", ENGINE);
  for (const { name, releases } of chosen) {
    for (const release of releases) install(options.cache, `terraform-provider-${name}`, release);
  }
} else {
  if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) throw new Error("use scripts/probe-providers");
  mkdirSync(options.scratch, { recursive: true });
  const places = {
    cache: options.cache,
    scratch: options.scratch,
    certificate: options.updates ? "" : await startMock(),
  };
  for (const provider of chosen) await (options.updates ? surveyUpdates : probe)(provider, places);
}
