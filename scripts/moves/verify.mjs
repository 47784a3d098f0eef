// Holds the moves in report.json against replan.json, the engine's plan with those `moved` blocks added.

import { existsSync, readFileSync } from "node:fs";

/** @typedef {{ from: string, to: string }} Move */
/** @typedef {{ address: string, previous_address?: string, change: { actions: string[] } }} Change */

/**
 * @param {string} name
 * @returns {unknown}
 */
function read(name) {
  return JSON.parse(readFileSync(name, "utf8"));
}

/** @param {Move[]} listed */
function spelt(listed) {
  return listed.map(({ from, to }) => `${from} -> ${to}`).sort();
}

const moves = /** @type {{ plans: [{ moves: Move[] }] }} */ (read("report.json")).plans[0].moves;
const changes = /** @type {{ resource_changes: Change[] }} */ (read("replan.json")).resource_changes;
const moved = changes.flatMap(({ address, previous_address: from, change }) =>
  from === undefined ? [] : [{ from, to: address, actions: change.actions }],
);
const spared = spelt(moved.filter(({ actions }) => !actions.includes("delete")));
const expected = existsSync("why.json") ? /** @type {{ moves: Move[] }} */ (read("why.json")).moves : moves;

if (String(spelt(moves)) !== String(spared) || String(spelt(expected)) !== String(spared)) {
  console.error({ offered: spelt(moves), spared, expected: spelt(expected) });
  process.exit(1);
}
const blocks = readFileSync("plandiff-moved.tf", "utf8").split("moved {").length - 1;
console.log(`${String(blocks)} blocks spare ${String(spared.length)} destroys`);
