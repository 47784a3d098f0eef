// Takes out what the linker must keep, but the page can do without: the messages and places of panics, the `Debug`
// output that only they show, and the streams of Leptos's server functions. A panic still stops the program.
import binaryen from "binaryen";
import { dataSegments } from "./binary.mjs";

/** @typedef {import("./binary.mjs").Segment} Segment */

// The compiler merges equal functions under one of their names, so these match none that could have a twin in use.
const UNUSED = [
  // The standard library's functions that do nothing but panic. Running out of memory is not among them.
  /^<?(core|alloc|std)\b.*::(panic(_\w+)?|\w+_fail(ed|_rt)?|unreachable_display|capacity_overflow)(::h[0-9a-f]{16}|::<.*>)?$/,
  /^<(str|char|&?[iu](8|32|size)|core\S*::Range<usize>) as core\S*::fmt::Debug>::fmt|^<core\S*::fmt::builders::/,
  /^(js_sys::futures::future_to_promise|wasm_streams::.*::pull)::\{\{closure\}\}/,
];
const UNUSED_EXPORT = /^(__wbg_)?intounderlying/;
// One of the functions that wasm-bindgen's script offers to the module.
const OFFER = /^ {8}(__wbg_\w+): function[^]*?^ {8}\}.*\n/gm;
// src/web/worker.rs declares this import.
const NOTE_PANIC = "__wbg_notePanic_";
// A `core::panic::Location`: the address and length of a file's name, a line and a column.
const LOCATION_BYTES = 16;
// Binaryen's types have this on each module, but it is on the package.
const { Function: Functions } = /** @type {binaryen.Module} */ (/** @type {unknown} */ (binaryen));

/**
 * Has each unused function trap like a panic, so that the optimiser can drop what it calls.
 * The module must still have its names.
 * @param {binaryen.Module} module
 */
export function emptyUnusedFunctions(module) {
  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) => {
    const reference = module.getFunctionByIndex(index);
    return { reference, ...binaryen.getFunctionInfo(reference) };
  });
  const note = functions.find(({ base }) => base?.startsWith(NOTE_PANIC));
  for (const { reference } of functions.filter(({ name }) => UNUSED.some((pattern) => pattern.test(name)))) {
    const noPlace = [module.i32.const(0), module.i32.const(0)];
    const calls = note ? [module.call(note.name, noPlace, binaryen.none)] : [];
    Functions.setBody(reference, module.block(null, [...calls, module.unreachable()]));
  }
  const exports = Array.from({ length: module.getNumExports() }, (_, index) => module.getExportByIndex(index));
  for (const { name } of exports.map(binaryen.getExportInfo)) if (UNUSED_EXPORT.test(name)) module.removeExport(name);
}

/**
 * The script without the functions that the module no longer imports.
 * @param {string} script
 * @param {string} text The module.
 */
export function withoutUnusedOffers(script, text) {
  return script.replace(OFFER, (offer, /** @type {string} */ name) => (text.includes(`"${name}"`) ? offer : ""));
}

/**
 * Overwrites with zeros the places that only panics would have read.
 * @param {Buffer} module
 */
export function blankLocations(module) {
  const segments = dataSegments(module);
  /** @type {Buffer[]} */
  const unread = [];
  for (const { address, bytes } of segments) {
    for (let at = -address & 3; at + LOCATION_BYTES <= bytes.length; at += 4) {
      const file = sourceFile(segments, bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4));
      if (file) unread.push(file, bytes.subarray(at, at + LOCATION_BYTES));
    }
  }
  for (const bytes of unread) bytes.fill(0);
}

/**
 * The bytes at this place in memory, if they are the path of a Rust file.
 * @param {Segment[]} segments
 * @param {number} start
 * @param {number} length
 */
function sourceFile(segments, start, length) {
  const segment = segments.find(({ address, bytes }) => address <= start && start + length < address + bytes.length);
  const path = segment?.bytes.subarray(start - segment.address, start - segment.address + length + 1);
  return path && /^[\w./+-]+\.rs\0$/.test(path.toString("latin1", 0, 300)) ? path : undefined;
}
