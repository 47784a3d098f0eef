// Views of the parts of a WebAssembly module. Writing to one changes the module.

const HEADER_BYTES = 8;
const CODE_SECTION = 10;
const DATA_SECTION = 11;
const ACTIVE_SEGMENT = 0;

/** @typedef {{ address: number, bytes: Buffer }} Segment Bytes that are in memory from the start. */

/**
 * The code of each function.
 * @param {Buffer} module
 * @returns {Buffer[]}
 */
export function functionCodes(module) {
  const { number, sized } = section(module, CODE_SECTION);
  return Array.from({ length: number() }, sized);
}

/**
 * @param {Buffer} module
 * @returns {Segment[]}
 */
export function dataSegments(module) {
  const { number, sized } = section(module, DATA_SECTION);
  return Array.from({ length: number() }, () => {
    if (number() !== ACTIVE_SEGMENT) throw new Error("expected only data segments with an address");
    // The address is an expression: `i32.const`, the number, `end`.
    const [, address] = [number(), number(), number()];
    return { address, bytes: sized() };
  });
}

/**
 * A cursor at the start of a section's content.
 * @param {Buffer} module
 * @param {number} id
 */
function section(module, id) {
  let at = HEADER_BYTES;
  /** @returns {number} An unsigned LEB128. */
  const number = () => {
    const byte = module.readUInt8(at++);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * number();
  };
  const sized = () => {
    const size = number();
    return module.subarray(at, (at += size));
  };
  while (number() !== id) sized();
  number();
  return { number, sized };
}
