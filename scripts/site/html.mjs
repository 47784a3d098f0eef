// HTML in which every value is escaped, unless it is HTML itself.

/** @typedef {{ html: string }} Html */
/** @typedef {Html | string | undefined | false} Piece */
/** @typedef {Piece | Piece[]} Content */

/**
 * @param {TemplateStringsArray} strings
 * @param {Content[]} values
 * @returns {Html}
 */
export function markup(strings, ...values) {
  return { html: String.raw({ raw: strings }, ...values.map((value) => [value].flat().map(write).join(""))) };
}

/** @param {Piece} piece */
function write(piece) {
  if (typeof piece === "string") return piece.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return piece ? piece.html : "";
}
