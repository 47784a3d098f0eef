// Checks the size of the download. The ceilings guard against accidents, such as the analysis linked into the page.
import { basename } from "node:path";
import { gzipSync } from "node:zlib";

/** @type {{ name: string, bytes: number, counts: (file: string) => boolean }[]} */
const CEILINGS = [
  { name: "the empty page", bytes: 300_000, counts: (file) => file !== "worker.wasm" },
  { name: "in all", bytes: 1_500_000, counts: () => true },
];

/**
 * Prints the gzipped sizes of what a visit downloads, and throws if they are above a ceiling.
 * @param {Map<string, Buffer | string>} site Contents by path.
 */
export function checkDownload(site) {
  const files = [...site]
    .filter(([path]) => path === "index.html" || path.startsWith("assets/"))
    .map(([path, content]) => ({ name: basename(path), bytes: gzipSync(content, { level: 9 }).length }));
  const totals = CEILINGS.map((ceiling) => ({
    ceiling,
    bytes: files.filter((file) => ceiling.counts(file.name)).reduce((sum, file) => sum + file.bytes, 0),
  }));

  console.log("Download, gzipped:");
  for (const { name, bytes } of files) console.log(line(name, bytes));
  for (const { ceiling, bytes } of totals) console.log(`${line(ceiling.name, bytes)} of ${ceiling.bytes / 1000} KB`);

  const exceeded = totals.find(({ ceiling, bytes }) => bytes > ceiling.bytes);
  if (exceeded) throw new Error(`The download is above its ceiling: ${exceeded.ceiling.name}`);
}

/**
 * @param {string} label
 * @param {number} bytes
 */
function line(label, bytes) {
  return `  ${label.padEnd(15)}${(bytes / 1000).toFixed(1).padStart(7)} KB`;
}
