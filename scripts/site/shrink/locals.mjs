// A function's locals are numbered after its parameters, so the same code is spelt differently in functions with more
// or fewer of them. Unused locals cost no bytes, because locals are declared by count.

const FIRST_INDEX = 8;
const DECLARATION = /^ {2}\(local (\S+) .*\n/gm;
const FRAME_POINTER = /\(local\.tee (\S+)\s+\(i32\.(?:add|sub)\s+\(global\.get /;

/**
 * Has the locals of a function start at the same index as in all others, with its frame pointer first.
 * @param {string} text
 */
export function alignLocals(text) {
  const declarations = [...text.matchAll(DECLARATION)];
  const start = declarations[0]?.index;
  if (start === undefined) return text;
  const signature = text.slice(0, start);
  const framePointer = FRAME_POINTER.exec(text)?.[1];
  const unused = Math.max(0, FIRST_INDEX - (signature.match(/\(param /g)?.length ?? 0));
  return [
    signature,
    ...Array.from({ length: unused }, (_, index) => `  (local $unused${index} i32)\n`),
    ...declarations.filter(([, name]) => name === framePointer).map(([line]) => line),
    ...declarations.filter(([, name]) => name !== framePointer).map(([line]) => line),
    text.slice(start).replace(DECLARATION, ""),
  ].join("");
}
