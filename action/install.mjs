// Downloads the command line from the release of the repository and tag that the action was called with.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { variable } from "./runner.mjs";

/** @type {Record<string, string | undefined>} */
const TARGETS = {
  "linux x64": "x86_64-unknown-linux-musl",
  "linux arm64": "aarch64-unknown-linux-musl",
  "darwin x64": "x86_64-apple-darwin",
  "darwin arm64": "aarch64-apple-darwin",
  "win32 x64": "x86_64-pc-windows-msvc",
};

/**
 * @param {string} folder Where to put it.
 * @returns {Promise<string>} Its path.
 */
export async function install(folder) {
  const machine = `${process.platform} ${process.arch}`;
  const target = TARGETS[machine];
  if (!target) throw new Error(`No release is built for ${machine}. Build plandiff, and set the input \`plandiff\`.`);

  const repository = `${variable("GITHUB_SERVER_URL")}/${variable("GITHUB_ACTION_REPOSITORY")}`;
  const name = `${repository}/releases/download/v${ownVersion()}/plandiff-${target}`;
  const [archive, checksums] = await Promise.all([download(`${name}.tar.gz`), download(`${name}.sha256`)]);
  if (!checksums.toString().includes(createHash("sha256").update(archive).digest("hex"))) {
    throw new Error(`${name}.tar.gz does not have the checksum that was published with it.`);
  }
  writeFileSync(join(folder, "plandiff.tar.gz"), archive);
  execFileSync("tar", ["-xzf", "plandiff.tar.gz"], { cwd: folder });
  return join(folder, process.platform === "win32" ? "plandiff.exe" : "plandiff");
}

/** The version in this checkout, which is right also where a workflow pins the action to a commit. */
function ownVersion() {
  const manifest = readFileSync(new URL("../Cargo.toml", import.meta.url), "utf8");
  return /^version = "(.+)"/m.exec(manifest)?.[1] ?? "";
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be downloaded: status ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}
