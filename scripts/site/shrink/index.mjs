// Makes a compiled program small once gzipped, which is how it is downloaded. Binaryen optimises it and prints it as
// text. The steps after that only rename and reorder, so that gzip finds more repeats.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "binaryen";
import { functionCodes } from "./binary.mjs";
import { alignLocals } from "./locals.mjs";
import { shortenNames } from "./names.mjs";
import { similarityOrder } from "./order.mjs";
import { blankLocations, emptyUnusedFunctions, withoutUnusedOffers } from "./unused.mjs";

const { Features } = binaryen;
const FEATURES = [
  Features.BulkMemory,
  Features.BulkMemoryOpt,
  Features.CallIndirectOverlong,
  Features.Multivalue,
  Features.MutableGlobals,
  Features.NontrappingFPToInt,
  Features.ReferenceTypes,
  Features.SignExt,
  Features.SIMD128,
].reduce((all, feature) => all | feature);
// These passes make the file shorter but less repetitive, and so the download longer.
const SKIPPED_PASSES = ["merge-similar-functions", "local-cse", "memory-packing"];

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
binaryen.setOneCallerInlineMaxSize(0);
// The lowest addresses are the far end of the stack.
binaryen.setLowMemoryUnused(true);
binaryen.setGenerateStackIR(true);
binaryen.setOptimizeStackIR(true);
for (const pass of SKIPPED_PASSES) binaryen.addPassToSkip(pass);

/**
 * Rewrites what wasm-bindgen made of the program `name`: its module and its script.
 * @param {string} folder
 * @param {string} name
 */
export function shrink(folder, name) {
  const paths = { wasm: join(folder, `${name}_bg.wasm`), script: join(folder, `${name}.js`) };
  const optimised = optimise(readFileSync(paths.wasm));
  const { text, script } = shortenNames({
    text: optimised,
    script: withoutUnusedOffers(readFileSync(paths.script, "utf8"), optimised),
  });

  // Binaryen prints the functions last, and indents each by one space.
  const [head = "", ...functions] = text.slice(0, text.lastIndexOf(")")).split(/^(?= \(func )/m);
  const aligned = functions.map(alignLocals);
  const ordered = similarityOrder(functionCodes(assembled(head + aligned.join("")))).map((index) => aligned[index]);
  const module = assembled(head + ordered.join(""));
  blankLocations(module);
  writeFileSync(paths.wasm, module);
  writeFileSync(paths.script, script);
}

/**
 * @param {Buffer} bytes
 * @returns {string} The module as text.
 */
function optimise(bytes) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  emptyUnusedFunctions(module);
  module.optimize();
  module.runPasses(["gufa"]);
  module.optimize();
  // Read again, it has plain names for its functions.
  return binaryen.readBinary(module.emitBinary()).emitText();
}

/** @param {string} text A module without its last parenthesis. */
function assembled(text) {
  const module = binaryen.parseText(`${text})`);
  module.setFeatures(FEATURES);
  if (!module.validate()) throw new Error("the shrunk module is not valid");
  return Buffer.from(module.emitBinary());
}
