// Fills index.html's `build:` markers, for the hosted site and for the one-file form.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";

/**
 * @param {string} template
 * @param {string} folder Where the scripts and styles are, ending in a slash.
 */
export function hostedPage(template, folder) {
  return fill(template, {
    policy: policy([
      "script-src 'self' 'wasm-unsafe-eval'",
      "style-src 'self'",
      "img-src 'self' data:",
      "connect-src 'self'",
      "manifest-src 'self'",
      "worker-src 'self' blob:",
    ]),
    head: [
      `<link rel="icon" href="icons/icon.svg" type="image/svg+xml" />`,
      `<link rel="apple-touch-icon" href="icons/icon-192.png" />`,
      `<link rel="manifest" href="manifest.webmanifest" />`,
      `<link rel="stylesheet" href="${folder}style.css" />`,
      `<script defer src="${folder}app.js"></script>`,
    ],
    links: [`<a href="patterns/index.html">Patterns</a>`],
    body: [],
  });
}

/**
 * @param {string} template
 * @param {{ script: string, style: string, icon: Buffer, embedded: Map<string, Buffer> }} parts
 */
export function singleFilePage(template, { script, style, icon, embedded }) {
  const files = [...embedded].map(([path, content]) => {
    const packed = gzipSync(content, { level: 9 }).toString("base64");
    return `<script type="application/gzip" data-path="${path}">${packed}</script>`;
  });
  return fill(template, {
    policy: policy([
      `script-src ${hashSource(script)} 'wasm-unsafe-eval'`,
      `style-src ${hashSource(style)}`,
      "img-src data:",
      "worker-src blob:",
    ]),
    head: [
      `<link rel="icon" href="data:image/svg+xml;base64,${icon.toString("base64")}" />`,
      `<style>${style}</style>`,
    ],
    links: [],
    body: [...files, `<script>${script}</script>`],
  });
}

/** @param {string[]} allowed */
function policy(allowed) {
  const directives = ["default-src 'none'", ...allowed, "base-uri 'none'", "form-action 'none'"];
  return [`<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}" />`];
}

/** @param {string} text */
function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/**
 * @param {string} template
 * @param {Record<"policy" | "head" | "links" | "body", string[]>} markers
 */
function fill(template, markers) {
  // Trunk leaves its own link in place when it injects no script.
  let page = template.replace(/<link data-trunk[^>]*>/g, "").replace(/\n\s*\n/g, "\n");
  for (const [name, lines] of Object.entries(markers)) {
    const marker = `<!-- build:${name} -->`;
    if (!page.includes(marker)) throw new Error(`index.html has lost its ${marker}`);
    page = page.replace(marker, () => lines.join("\n    "));
  }
  return page;
}
