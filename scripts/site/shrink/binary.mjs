const HEADER_BYTES = 8;
const CODE_SECTION = 10;

/**
 * The code of each function in a WebAssembly module.
 * @param {Buffer} module
 * @returns {Buffer[]}
 */
export function functionCodes(module) {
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
  while (number() !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}
