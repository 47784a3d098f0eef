// Makes a compiled program small once gzipped, which is how it is downloaded. Binaryen optimises it and prints it as
// text. The steps after that only rename and reorder, so that gzip finds more repeats.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { functionCodes } from "./codes.mjs";
import { alignLocals } from "./locals.mjs";
import { shortenNames } from "./names.mjs";
import { similarityOrder } from "./order.mjs";

const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];
// These passes make the file shorter but less repetitive, and so the download longer.
const SKIPPED_PASSES = ["merge-similar-functions", "local-cse", "memory-packing"];
const OPTIMISE = [
  ...SKIPPED_PASSES.map((pass) => `--skip-pass=${pass}`),
  "--one-caller-inline-max-function-size=0",
  // The lowest addresses are the far end of the stack.
  "--low-memory-unused",
  ...["--strip-producers", "-Oz", "--gufa", "-Oz"],
];
const FINISH = ["--shrink-level=2", "--optimize-level=2", "--remove-unused-module-elements", "--strip-target-features"];
// Leptos links the streams of its server functions, which export themselves. The page has no server.
const UNUSED_EXPORTS = /^ \(export "(__wbg_)?intounderlying.*\n/gm;

/**
 * Rewrites what wasm-bindgen made of the program `name`: its module and its script.
 * @param {string} folder
 * @param {string} name
 */
export function shrink(folder, name) {
  const paths = {
    wasm: join(folder, `${name}_bg.wasm`),
    text: join(folder, `${name}.wat`),
    script: join(folder, `${name}.js`),
  };
  binaryen("wasm-opt", paths.wasm, OPTIMISE, paths.wasm);
  binaryen("wasm-dis", paths.wasm, [], paths.text);
  const { text, script } = shortenNames({
    text: readFileSync(paths.text, "utf8"),
    script: readFileSync(paths.script, "utf8"),
  });
  writeFileSync(paths.script, script);

  // Binaryen prints the functions last, and indents each by one space.
  const [head = "", ...functions] = text.slice(0, text.lastIndexOf(")")).split(/^(?= \(func )/m);
  const aligned = functions.map(alignLocals);
  writeFileSync(paths.text, `${head}${aligned.join("")})`);
  binaryen("wasm-as", paths.text, [], paths.wasm);

  const ordered = similarityOrder(functionCodes(readFileSync(paths.wasm))).map((index) => aligned[index]);
  writeFileSync(paths.text, `${head.replace(UNUSED_EXPORTS, "")}${ordered.join("")})`);
  binaryen("wasm-opt", paths.text, FINISH, paths.wasm);
}

/**
 * @param {"wasm-opt" | "wasm-dis" | "wasm-as"} tool
 * @param {string} input
 * @param {string[]} options
 * @param {string} output
 */
function binaryen(tool, input, options, output) {
  const program = `node_modules/binaryen/bin/${tool}`;
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  execFileSync(process.execPath, [program, input, ...features, ...options, "-o", output], { stdio: "inherit" });
}
