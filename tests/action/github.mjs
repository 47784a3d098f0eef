// A mock of GitHub on loopback, and a runner that starts the action against it.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json, text } from "node:stream/consumers";

/** @typedef {{ id: number, body: string, user: { login: string, type: string } }} Comment */
/** @typedef {[status: number, body: unknown, headers?: Record<string, string>]} Answer */
/** @typedef {import("node:http").IncomingMessage} Request */
/** @typedef {import("node:test").TestContext} Test */

const PLANDIFF = resolve(process.env.PLANDIFF_CLI ?? "target/debug/plandiff");
const BOT = { login: "github-actions[bot]", type: "Bot" };
/** An enterprise server has its API under a path. */
const API = "/api/v3";

/**
 * @param {Test} t
 * @param {import("node:http").Server} server
 * @returns {Promise<string>} Its address.
 */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * @param {Test} t
 * @param {(request: Request) => Answer | Promise<Answer>} answer
 */
function serve(t, answer) {
  const server = createServer((request, response) => {
    void Promise.resolve(answer(request)).then(([status, body, headers]) =>
      response.writeHead(status, headers).end(Buffer.isBuffer(body) ? body : JSON.stringify(body)),
    );
  });
  return listen(t, server);
}

/**
 * A release for every target, whose command line is the one under test.
 * @param {string} folder
 */
function releaseFiles(folder) {
  writeFileSync(join(folder, "plandiff"), `#!/bin/sh\nexec '${PLANDIFF}' "$@"\n`, { mode: 0o755 });
  const archive = execFileSync("tar", ["-czf", "-", "plandiff"], { cwd: folder });
  const checksum = Buffer.from(`${createHash("sha256").update(archive).digest("hex")}  plandiff.tar.gz`);
  const targets = readFileSync(".github/workflows/release.yml", "utf8").match(/(?<=, target: )[\w-]+/g) ?? [];
  return targets.flatMap((target) => [
    { name: `plandiff-${target}.tar.gz`, content: archive },
    { name: `plandiff-${target}.sha256`, content: checksum },
  ]);
}

/**
 * A workspace with a failed apply in `infra`, and the GitHub that it belongs to.
 * @param {Test} t
 */
export async function repository(t) {
  const workspace = mkdtempSync(join(tmpdir(), "plandiff-action-"));
  t.after(() => {
    rmSync(workspace, { recursive: true });
  });
  cpSync("tests/fixtures/runs/replace-order", join(workspace, "infra"), { recursive: true });
  const github = {
    /** @type {object} */
    event: { pull_request: { number: 7 } },
    /** @type {Comment[]} */
    comments: [],
    isWritable: true,
    release: { repository: "acme/plandiff", token: "made-up", files: releaseFiles(workspace) },
    /** @type {{ method: string, answer: Answer }[]} Each is given once, to the next request with its method. */
    refusals: [],
    /** @type {Request[]} What was asked of the host that has the release's files. It also stands in for github.com. */
    downloads: [],
  };

  const storage = await serve(t, (request) => {
    github.downloads.push(request);
    const file = github.release.files.find(({ name }) => request.url?.endsWith(`/${name}`));
    return file ? [200, file.content] : [404, {}];
  });

  /**
   * @param {Request} request
   * @param {string} path
   * @returns {Answer}
   */
  function answerOnReleases({ headers }, path) {
    const { repository, token, files } = github.release;
    if (!path.startsWith(`/repos/${repository}/`) || headers.authorization !== `Bearer ${token}`) return [404, {}];
    if (/\/tags\/v[\d.]+$/.test(path)) return [200, { assets: files.map(({ name }, id) => ({ id, name })) }];
    const file = files[Number(path.split("/assets/")[1])];
    if (headers.accept !== "application/octet-stream") return [200, {}];
    return file ? [302, {}, { location: `${storage}/${file.name}` }] : [404, {}];
  }

  const url = await serve(t, async (request) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const path = pathname.slice(API.length);
    const refusal = github.refusals.findIndex(({ method }) => method === request.method);
    if (refusal >= 0) return github.refusals.splice(refusal, 1)[0]?.answer ?? [500, {}];
    if (!pathname.startsWith(API)) return [404, {}];
    if (path.startsWith("/users/")) return [path === "/users/acme" ? 200 : 404, {}];
    if (path.includes("/releases/")) return answerOnReleases(request, path);
    const isComments = /^\/repos\/acme\/infra\/issues\/(7\/comments|comments\/\d+)$/.test(path);
    if (request.headers.authorization !== "Bearer made-up" || !isComments) return [403, {}];
    const page = Number(searchParams.get("page"));
    if (request.method === "GET") return [200, github.comments.slice((page - 1) * 100, page * 100)];
    if (!github.isWritable) return [403, {}];
    const { body } = /** @type {{ body: string }} */ (await json(request));
    const edited = github.comments.find(({ id }) => path.endsWith(`/issues/comments/${id}`));
    if (edited) edited.body = body;
    else github.comments.push({ id: github.comments.length, body, user: BOT });
    return [200, {}];
  });
  const standIn = `const { fetch } = globalThis;
    globalThis.fetch = (url, options) => fetch(url.replace("https://github.com", "${storage}/github.com"), options);`;

  /**
   * @param {Record<string, string>} inputs
   * @param {Record<string, string>} variables
   */
  async function run(inputs, variables = {}) {
    const defaults = { token: "made-up", "release-token": "made-up", matrix: "null" };
    const all = { ...defaults, plan: "plan.json", "working-directory": "infra", plandiff: PLANDIFF, ...inputs };
    const [summary, outputs] = [join(workspace, "summary"), join(workspace, "outputs")];
    for (const file of [summary, outputs]) writeFileSync(file, "");
    writeFileSync(join(workspace, "event.json"), JSON.stringify(github.event));
    const env = {
      ...Object.fromEntries(Object.entries(all).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
      PATH: process.env.PATH,
      RUNNER_TEMP: workspace,
      GITHUB_WORKSPACE: workspace,
      GITHUB_EVENT_PATH: join(workspace, "event.json"),
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: outputs,
      GITHUB_REPOSITORY: "acme/infra",
      GITHUB_ACTION_REPOSITORY: "acme/plandiff",
      GITHUB_API_URL: url + API,
      GITHUB_SERVER_URL: url,
      ...variables,
    };
    const options = [`--import=data:text/javascript,${encodeURIComponent(standIn)}`, resolve("action/main.mjs")];
    const child = spawn(process.execPath, options, { cwd: workspace, env });
    const [log] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return {
      status: child.exitCode,
      log,
      summary: readFileSync(summary, "utf8"),
      outputs: readFileSync(outputs, "utf8"),
    };
  }
  return { workspace, github, storage, run };
}
