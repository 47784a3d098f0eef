// A provider's process, asked as the engine asks it. One question takes milliseconds, where a plan takes seconds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client, credentials, status } from "@grpc/grpc-js";
import protobuf from "protobufjs";

import { pack, unpack } from "./values.mjs";

/** @import { Value } from "./values.mjs" */
/** @typedef {{ steps?: { name?: string, key?: string, index?: number }[] }} WirePath */
/** @typedef {{ severity?: number, summary?: string, detail?: string, path?: WirePath }} WireDiagnostic */
/** @typedef {{ msgpack: Uint8Array }} WireValue */
/** @typedef {{ diagnostics?: WireDiagnostic[], planned?: WireValue, replace?: WirePath[], memo?: Uint8Array, result?: WireValue }} Reply */
/** @typedef {{ text: string, path: string }} Complaint An error, and its attribute: dotted, without indexes. */

const MESSAGES = protobuf.loadSync(join(import.meta.dirname, "plugin.proto"));
/** A provider only serves a parent that sets this. It is the same for all. */
const COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const ERROR = 1;
const PATIENCE_MS = { toStart: 120_000, toAnswer: 15_000, toApply: 45_000 };
const METHODS = {
  5: { schema: "GetSchema", configure: "Configure", validate: "ValidateResourceTypeConfig" },
  6: { schema: "GetProviderSchema", configure: "ConfigureProvider", validate: "ValidateResourceConfig" },
};

/** The provider gave no answer. */
export class Lost extends Error {
  /** @param {import("@grpc/grpc-js").ServiceError | null} error */
  constructor(error) {
    super(error?.message);
    this.hung = error?.code === status.DEADLINE_EXCEEDED;
  }
}

export class Plugin {
  /**
   * @param {string} program
   * @param {Value} config
   * @param {{ folder: string, environment: NodeJS.ProcessEnv }} place
   */
  static async start(program, config, { folder, environment }) {
    const env = { ...environment, TF_PLUGIN_MAGIC_COOKIE: COOKIE, PLUGIN_PROTOCOL_VERSIONS: "5,6", TF_LOG_SDK: "off" };
    const child = spawn(program, { cwd: folder, env, stdio: ["ignore", "pipe", "ignore"] });
    const greeting = String(await once(createInterface(child.stdout), "line"));
    const [, protocol, , socket = ""] = greeting.split("|");
    const plugin = new Plugin(child, protocol === "6" ? 6 : 5, socket);
    const { schema, configure } = METHODS[plugin.protocol];
    await plugin.call(schema, "Empty", {}, "Empty", PATIENCE_MS.toStart);
    const request = { name: "1.15.5", config: { msgpack: pack(config) } };
    const [refusal] = complaints(await plugin.call(configure, "Check", request, "Checked", PATIENCE_MS.toStart));
    if (!refusal) return plugin;
    plugin.stop();
    throw new Error(`the provider refused its configuration: ${refusal.text}`);
  }

  /**
   * @param {import("node:child_process").ChildProcess} child
   * @param {5 | 6} protocol
   * @param {string} socket
   */
  constructor(child, protocol, socket) {
    this.child = child;
    this.protocol = protocol;
    this.client = new Client(`unix:${socket}`, credentials.createInsecure(), { "grpc.max_receive_message_length": -1 });
    // A provider blocks once the pipe for what it prints is full.
    const ignore = () => Buffer.alloc(0);
    const printed = this.client.makeServerStreamRequest("/plugin.GRPCStdio/StreamStdio", ignore, ignore, {});
    printed.on("error", ignore).resume();
  }

  /**
   * @param {string} type
   * @param {Value} config
   */
  async validate(type, config) {
    const request = { name: type, config: { msgpack: pack(config) } };
    return complaints(await this.call(METHODS[this.protocol].validate, "Check", request, "Checked"));
  }

  /**
   * The planned object, and the paths whose change would replace the resource.
   * @param {string} type
   * @param {Record<"prior" | "proposed" | "config", Value>} objects
   */
  async plan(type, objects) {
    const reply = await this.call("PlanResourceChange", "Plan", { name: type, ...packed(objects) }, "Planned");
    const replace = (reply.replace ?? []).map(({ steps = [] }) =>
      steps.map((it) => it.name ?? it.key ?? it.index ?? 0),
    );
    return {
      complaints: complaints(reply),
      planned: reply.planned ? unpack(reply.planned.msgpack) : null,
      replace,
      memo: reply.memo,
    };
  }

  /**
   * The object after the change, or nothing if that failed.
   * @param {string} type
   * @param {Record<"prior" | "planned" | "config", Value>} objects
   * @param {Uint8Array | undefined} memo What the provider noted for itself while planning.
   */
  async apply(type, objects, memo) {
    const request = { name: type, ...packed(objects), memo };
    const reply = await this.call("ApplyResourceChange", "Apply", request, "Applied", PATIENCE_MS.toApply);
    return reply.result && complaints(reply).length === 0 ? unpack(reply.result.msgpack) : undefined;
  }

  stop() {
    this.client.close();
    this.child.kill("SIGKILL");
  }

  /**
   * @param {string} method
   * @param {string} requestType
   * @param {object} request
   * @param {string} replyType
   * @returns {Promise<Reply>}
   */
  call(method, requestType, request, replyType, patience = PATIENCE_MS.toAnswer) {
    const [asked, answered] = [MESSAGES.lookupType(requestType), MESSAGES.lookupType(replyType)];
    return new Promise((resolve, reject) => {
      this.client.makeUnaryRequest(
        `/tfplugin${this.protocol}.Provider/${method}`,
        (message) => Buffer.from(asked.encode(message).finish()),
        (bytes) => /** @type {Reply} */ (answered.toObject(answered.decode(bytes))),
        request,
        { deadline: Date.now() + patience },
        (error, reply) => {
          if (reply) resolve(reply);
          else reject(new Lost(error));
        },
      );
    });
  }
}

/**
 * @param {Reply} reply
 * @returns {Complaint[]}
 */
function complaints({ diagnostics = [] }) {
  const errors = diagnostics.filter(({ severity }) => severity === ERROR);
  return errors.map(({ summary = "", detail = "", path }) => ({
    text: `${summary}: ${detail}`,
    path: (path?.steps ?? []).flatMap(({ name }) => name ?? []).join("."),
  }));
}

/** @param {Record<string, Value>} objects */
function packed(objects) {
  return Object.fromEntries(Object.entries(objects).map(([name, value]) => [name, { msgpack: pack(value) }]));
}
