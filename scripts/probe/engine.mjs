// A folder in which the real engine runs with one release of one provider, against the mock.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { addToMirror, install } from "../lib/releases.mjs";
import { block } from "./hcl.mjs";
import { MOCK } from "./mock.mjs";
import { ENGINE, PROVIDERS } from "./providers.mjs";
import { fieldsOf } from "./schema.mjs";

/** @import { JsonSchema } from "./schema.mjs" */
/** @import { Settings } from "./values.mjs" */
/** @typedef {{ cache: string, scratch: string, certificate: string }} Places */

export class Engine {
  /**
   * @param {string} provider
   * @param {string} release
   * @param {Places} places
   */
  static async start(provider, release, { cache, scratch, certificate }) {
    const folder = join(scratch, `${provider}-${release}`);
    const mirror = join(folder, "mirror");
    mkdirSync(mirror, { recursive: true });
    addToMirror(join(mirror, "registry.terraform.io"), cache, provider, release);
    for (const chart of provider === "helm" ? ["chart1", "chart2"] : []) {
      cpSync(join("catalogue/probes/helm", chart), join(folder, chart), { recursive: true });
    }
    const required = { [provider]: { source: `hashicorp/${provider}` } };
    writeFileSync(join(folder, "required.tf.json"), JSON.stringify({ terraform: { required_providers: required } }));
    const engine = new Engine(provider, install(cache, "terraform", ENGINE), folder, {
      HOME: folder,
      CHECKPOINT_DISABLE: "1",
      TF_INPUT: "0",
      SSL_CERT_FILE: certificate,
      HTTPS_PROXY: MOCK,
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_ENDPOINT_URL: MOCK,
      ARM_PROVIDER_ENHANCED_VALIDATION: "false",
      // The large providers would spend most of their time collecting garbage.
      GOGC: "400",
    });
    await engine.run("init", `-plugin-dir=${mirror}`);
    return engine;
  }

  /**
   * @param {string} provider
   * @param {string} program
   * @param {string} folder
   * @param {NodeJS.ProcessEnv} environment
   */
  constructor(provider, program, folder, environment) {
    this.provider = provider;
    this.program = program;
    this.folder = folder;
    this.environment = environment;
  }

  /**
   * What the command prints, also if it fails or is stopped for taking too long.
   * @param {string[]} words
   * @returns {Promise<string>}
   */
  run(...words) {
    const options = { cwd: this.folder, env: this.environment, maxBuffer: 1 << 29, timeout: 90_000 };
    return new Promise((resolve) => {
      execFile(this.program, words, options, (_error, output) => {
        resolve(output);
      });
    });
  }

  /** Reads the provider's schema, and writes its block. */
  async configure() {
    /** @type {unknown} */
    const printed = JSON.parse(await this.run("providers", "schema", "-json"));
    const schemas = /** @type {{ provider_schemas: Record<string, JsonSchema> }} */ (printed).provider_schemas;
    const schema = schemas[`registry.terraform.io/hashicorp/${this.provider}`];
    if (!schema) throw new Error(`the engine has no schema of ${this.provider}`);
    const fields = fieldsOf(schema.provider.block);
    /** @type {Settings} */
    const settings = new Map(Object.entries(PROVIDERS[this.provider]?.settings ?? {}));
    writeFileSync(join(this.folder, "provider.tf"), block(`provider "${this.provider}"`, fields, settings));
    return { types: schema.resource_schemas, fields, settings };
  }
}
