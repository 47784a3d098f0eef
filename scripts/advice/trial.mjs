// One case in a sandbox of its own, with the releases that its versions.txt names.
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { addToMirror, install, newest } from "../lib/releases.mjs";
import { openSandbox } from "./sandbox.mjs";
import { applyDiff, constrain, patchBlock } from "./steps.mjs";

/** What a captured case holds besides its sources. */
const CAPTURED = /^(control.*|also-.*|indistinguishable|tfplan|(re)?(plan|apply)\..*|\.?terraform\.lock\.hcl)$/;

/** The step cannot be tried here, which says nothing against it. */
export class Untried extends Error {}

export class Trial {
  /**
   * @param {string} source The case.
   * @param {string} root A new folder to work in.
   * @param {string} cache Where releases are kept.
   */
  static async start(source, root, cache) {
    const versions = readFileSync(join(source, "versions.txt"), "utf8");
    const [, engine = "", release = ""] = /^(Terraform|OpenTofu) v(\S+)/.exec(versions) ?? [];
    const providers = [...versions.matchAll(/provider \S+\/(\S+) v(\S+)/g)];
    const sandbox = await openSandbox(
      root,
      providers.map(([, name = ""]) => name),
    );
    const trial = new Trial(source, root, cache, engine.toLowerCase(), sandbox);
    try {
      trial.useEngine(release);
      for (const [, name = "", version = ""] of providers) trial.addProvider(name, version);
      trial.prepare();
      return trial;
    } catch (error) {
      await sandbox.close();
      throw error;
    }
  }

  /**
   * @param {string} source
   * @param {string} root
   * @param {string} cache
   * @param {string} engine
   * @param {import("./sandbox.mjs").Sandbox} sandbox
   */
  constructor(source, root, cache, engine, sandbox) {
    this.source = source;
    this.root = root;
    this.cache = cache;
    this.engine = engine;
    this.sandbox = sandbox;
    this.work = join(root, "work");
    this.command = engine === "opentofu" ? "tofu" : "terraform";
  }

  /** @param {string} version */
  useEngine(version) {
    const link = join(this.root, "bin", this.command);
    mkdirSync(join(this.root, "bin"), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(install(this.cache, this.engine, version), link);
  }

  /**
   * @param {string} name
   * @param {string} version
   */
  addProvider(name, version) {
    const host = this.engine === "opentofu" ? "registry.opentofu.org" : "registry.terraform.io";
    addToMirror(join(this.root, "mirror", host), this.cache, name, version);
  }

  /** Applies the case with each `FILE.before` in place of `FILE`, if it has any, and then puts the real files back. */
  prepare() {
    const mirror = `filesystem_mirror { path = "${join(this.root, "mirror")}" }`;
    writeFileSync(join(this.root, "cli.tfrc"), `provider_installation {\n  ${mirror}\n}\n`);
    const copySources = () => {
      cpSync(this.source, this.work, { recursive: true, filter: (path) => !CAPTURED.test(basename(path)) });
    };
    copySources();
    const earlier = readdirSync(this.work, { recursive: true, encoding: "utf8" }).filter((it) =>
      it.endsWith(".before"),
    );
    if (earlier.length > 0) {
      for (const name of earlier) cpSync(join(this.work, name), join(this.work, name.replace(/\.before$/, "")));
      this.must(`${this.command} init\n${this.command} apply -auto-approve`);
      copySources();
    }
    this.must(`${this.command} init`);
  }

  /** @param {string} script */
  must(script) {
    const { ok, output } = this.sandbox.run(script, this.work);
    if (!ok) throw new Error(/Error: [^]{0,500}/.exec(output)?.[0] ?? output.slice(-500));
  }

  /** Plans and applies as the case's pipeline does, with its hooks. Leaves plandiff's inputs in `root`. */
  runPipeline() {
    const tf = this.command;
    /** @type {(name: string) => string} */
    const hook = (name) => `if [ -e ${name} ]; then . ./${name}; fi`;
    this.must(`
      ${hook("pre.sh")}
      ${tf} plan -out=tfplan
      ${tf} show -json tfplan > "$ROOT/plan.json"
      cp tfplan versions.txt "$ROOT"
      ${hook("mid.sh")}
      ${tf} apply tfplan > "$ROOT/apply.log" 2>&1 || touch "$ROOT/failed"
      [ "$PWD" = "${this.work}" ] || cp terraform.tfstate "${this.work}" # as a remote backend would
      rm -f tfplan "${this.work}/tfplan"`);
    return !existsSync(join(this.root, "failed"));
  }

  /** Applies the plan that a step made, or else a new one. */
  planAndApply() {
    this.must(`[ -e tfplan ] || ${this.command} plan -out=tfplan\n${this.command} apply tfplan`);
  }

  /**
   * Does what a step says, and checks that the configuration is still valid. Returns how it was done.
   * @param {import("./steps.mjs").Step} step
   * @param {string} byHand The case's script for a step that has only words.
   */
  follow({ language, code }, byHand) {
    const [, provider, constraint = ""] = /for (\S+):\nversion = "(.*)"/.exec(code) ?? [];
    const [, engineConstraint] = /required_version = "(.*)"/.exec(code) ?? [];
    if (language === undefined && !existsSync(join(this.work, byHand)))
      throw new Untried(`it has no code, and the case no ${byHand}`);

    if (language === undefined) this.must(`. ./${byHand}`);
    else if (language === "shell") this.must(code);
    else if (language === "diff") applyDiff(this.work, code);
    else if (engineConstraint !== undefined) this.useEngine(available(this.engine, engineConstraint));
    else if (provider === undefined) patchBlock(this.work, code);
    else {
      this.addProvider(provider, available(`terraform-provider-${provider}`, constraint));
      constrain(this.work, provider, constraint);
    }
    if (language !== "shell") this.must(`${this.command} init -upgrade\n${this.command} validate`);
    return language ?? "by hand";
  }
}

/**
 * @param {string} name
 * @param {string} constraint
 */
function available(name, constraint) {
  const version = newest(name, constraint);
  if (version === undefined) throw new Untried(`conda-forge has no ${name} ${constraint}`);
  return version;
}
