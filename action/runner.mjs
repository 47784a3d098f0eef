// What the action is told by GitHub's runner, and how it answers.
import { appendFileSync } from "node:fs";

/** @param {string} name */
export function input(name) {
  return (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
}

/**
 * @param {string} name
 * @param {RegExp} separator
 */
export function inputList(name, separator = /\n/) {
  return input(name)
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** @param {string} name */
export function variable(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This script runs as a GitHub action.`);
  return value;
}

/** @param {Record<string, string | number>} outputs Each on one line. */
export function setOutputs(outputs) {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(variable("GITHUB_OUTPUT"), lines.join(""));
}

/** @param {string} markdown */
export function addSummary(markdown) {
  appendFileSync(variable("GITHUB_STEP_SUMMARY"), markdown);
}

/**
 * Writes a workflow command. Line breaks are escaped, so that no text can start a command of its own.
 * @param {"error" | "warning" | "notice"} level
 * @param {string} message
 * @param {{ file?: string, line?: number, title?: string }} properties
 */
export function annotate(level, message, properties = {}) {
  const list = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  console.log(`::${level} ${list.join(",")}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}
