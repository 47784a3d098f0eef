// Reads the steps in plandiff's Markdown, and makes the edits that their code asks for, as a person would.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ text: string, language: string | undefined, code: string }} Step */

/**
 * The first step under a heading of the first finding.
 * @param {string} markdown
 * @param {string} heading
 * @returns {Step | undefined}
 */
export function firstStep(markdown, heading) {
  const finding = markdown.split(/^#+ Finding \d+.*$/m)[1] ?? "";
  const section = finding.split(new RegExp(`^(?:#+ |\\*\\*)${heading}.*$`, "m"))[1]?.split(/^(?:#+ |\*\*|2\. )/m)[0];
  if (section === undefined) return undefined;
  const [, indent = "", language, code = ""] = /^( *)```+(\w+)\n([^]*?)\n *```/m.exec(section) ?? [];
  const text = section.trim().split("\n")[0]?.replace(/^1\. /, "") ?? "";
  return { text, language, code: code.replaceAll(new RegExp(`^${indent}`, "gm"), "") };
}

/**
 * Changes every source file in a folder. It is an error if that changes nothing.
 * @param {string} folder
 * @param {(text: string) => string} edit
 */
function editSources(folder, edit) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const changed = names
    .filter((name) => /^[^.].*\.(tf|tftpl)$/.test(name))
    .filter((name) => {
      const before = readFileSync(join(folder, name), "utf8");
      writeFileSync(join(folder, name), edit(before));
      return edit(before) !== before;
    });
  if (changed.length === 0) throw new Error("the configuration does not have what the step says to edit");
}

/**
 * Replaces each `-` line's text by that of the `+` line after it, and adds the other `+` lines to the same file.
 * @param {string} folder
 * @param {string} diff
 */
export function applyDiff(folder, diff) {
  const pair = /^- (.*)\n\+ (.*)$/gm;
  const added = [...diff.replaceAll(pair, "").matchAll(/^\+ (.*)$/gm)].map(([, line = ""]) => `${line}\n`).join("");
  for (const [, from = "", to = ""] of diff.matchAll(pair)) {
    editSources(folder, (text) => (text.includes(from) ? text.replaceAll(from, () => to) + added : text));
  }
}

/**
 * Puts the lines of a `resource` snippet into that block, in place of arguments with the same names.
 * @param {string} folder
 * @param {string} snippet
 */
export function patchBlock(folder, snippet) {
  const [, header, lines = ""] = /^(resource .*\{)\n([^]*)^\}/m.exec(snippet) ?? [];
  if (header === undefined) throw new Error("the step's HCL names no block");
  editSources(folder, (text) => {
    const start = text.indexOf(header);
    if (start < 0) return text;
    const end = text.indexOf("\n}", start);
    let block = text.slice(start, end);
    for (const [, name = ""] of lines.matchAll(/^ {2}(\w+) =/gm))
      block = block.replace(new RegExp(`\n {2}${name} +=.*`), "");
    // A second `lifecycle` block is an error, so the step must say that there is one.
    const [, inner] = /^ {2}lifecycle \{ # .*\n([^]*?)^ {2}\}/m.exec(lines) ?? [];
    block = inner === undefined ? `${block}\n${lines}` : block.replace(/lifecycle \{\n/, (opening) => opening + inner);
    return text.slice(0, start) + block + text.slice(end);
  });
}

/**
 * Sets a provider's constraint in `required_providers`.
 * @param {string} folder
 * @param {string} provider
 * @param {string} constraint
 */
export function constrain(folder, provider, constraint) {
  const entry = new RegExp(`(source\\s*=\\s*"\\w+/${provider}"[^}]*?version\\s*=\\s*)"[^"]*"`);
  editSources(folder, (text) => text.replace(entry, `$1"${constraint}"`));
}
