// Releases of the engines and of providers, from conda-forge.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { arch, platform } from "node:os";
import { basename, join } from "node:path";

const CHANNEL = ["--override-channels", "--channel", "conda-forge"];
const PLATFORM = `${platform()}_${arch() === "x64" ? "amd64" : arch()}`;

/** @type {(a: string, b: string) => number} */
const compare = (a, b) => a.localeCompare(b, "en", { numeric: true });

/**
 * Installs a package once, and returns the path of its program.
 * @param {string} cache
 * @param {string} name
 * @param {string} version
 */
export function install(cache, name, version) {
  const prefix = join(cache, `${name}-${version}`);
  if (!existsSync(join(prefix, "conda-meta"))) {
    const options = ["--quiet", "--yes", "--no-deps", "--prefix", prefix, ...CHANNEL];
    execFileSync("micromamba", ["create", ...options, `${name}==${version}`]);
  }
  const program = new RegExp(`^${name === "opentofu" ? "tofu" : name}(_v.*)?$`);
  const files = readdirSync(prefix, { recursive: true, withFileTypes: true });
  const found = files.find((file) => file.isFile() && program.test(basename(file.name)));
  if (!found) throw new Error(`${prefix} holds no program`);
  return join(found.parentPath, found.name);
}

/**
 * The newest release that meets a constraint such as `>= 5.47.0, < 6.0.0`, as `init -upgrade` would choose.
 * @param {string} name
 * @param {string} constraint
 */
export function newest(name, constraint) {
  const [, lowest = "0", bound] = /^>= ([\d.]+)(?:, < ([\d.]+))?$/.exec(constraint) ?? [];
  const listing = execFileSync("micromamba", ["search", "--json", ...CHANNEL, name], { maxBuffer: 1 << 28 });
  const versions = [...listing.toString().matchAll(/"version": *"(\d+\.\d+\.\d+)"/g)].map(
    ([, version = ""]) => version,
  );
  const allowed = versions.filter((it) => compare(it, lowest) >= 0 && (bound === undefined || compare(it, bound) < 0));
  return allowed.sort(compare).at(-1);
}

/**
 * Puts a release of a provider in a mirror that the engine can install from.
 * @param {string} registry The mirror's folder for one registry.
 * @param {string} cache
 * @param {string} name
 * @param {string} version
 */
export function addToMirror(registry, cache, name, version) {
  const folder = join(registry, "hashicorp", name, version, PLATFORM);
  mkdirSync(folder, { recursive: true });
  const program = `terraform-provider-${name}`;
  // A script in place of the program, because the engine hashes all of this folder on every run.
  const path = install(cache, program, version);
  writeFileSync(join(folder, `${program}_v${version}`), `#!/bin/sh\nexec '${path}' "$@"\n`, { mode: 0o755 });
}
