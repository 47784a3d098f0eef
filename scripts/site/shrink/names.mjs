/** @typedef {{ text: string, script: string }} Program A module as text, and the script that wasm-bindgen wrote for it. */

// wasm-bindgen ends these names in a hash, which does not compress.
const HASHED = /(?:__wbg|__wbindgen|wasm_bindgen__convert)_\w+_h?[0-9a-f]{16}(?:_\d+)?\b/g;

/**
 * Numbers the names by which a module and its script know each other.
 * @param {Program} program
 * @returns {Program}
 */
export function shortenNames({ text, script }) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const shorten = (/** @type {string} */ name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return `_${numbers.get(name)}`;
  };
  return {
    text: text.replace(/^ \((import|export) .*/gm, (line) => line.replace(HASHED, shorten)),
    script: script.replace(HASHED, shorten),
  };
}
