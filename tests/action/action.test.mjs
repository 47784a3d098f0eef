// Runs the GitHub action as the runner would, against a mock of GitHub on loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json, text } from "node:stream/consumers";
import { test } from "node:test";

/** @typedef {{ id: number, body: string, user: { login: string, type: string } }} Comment */

const PLANDIFF = resolve(process.env.PLANDIFF_CLI ?? "target/debug/plandiff");
const BOT = { login: "github-actions[bot]", type: "Bot" };

/**
 * A workspace with a failed apply in `infra`, and the GitHub that it belongs to.
 * @param {import("node:test").TestContext} t
 */
async function repository(t) {
  const workspace = mkdtempSync(join(tmpdir(), "plandiff-action-"));
  cpSync("samples/replace-order", join(workspace, "infra"), { recursive: true });
  writeFileSync(join(workspace, "event.json"), JSON.stringify({ pull_request: { number: 7 } }));
  const github = {
    /** @type {Comment[]} */
    comments: [],
    /** @type {Map<string, Buffer | string>} */
    assets: new Map(),
    isWritable: true,
  };

  /**
   * @param {import("node:http").IncomingMessage} request
   * @returns {Promise<[number, unknown]>}
   */
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const asset = github.assets.get(
      /^\/acme\/plandiff\/releases\/download\/v[\d.]+\/.*?(\..*)$/.exec(pathname)?.[1] ?? "",
    );
    if (asset) return [200, asset];
    if (request.headers.authorization !== "Bearer made-up" || !pathname.startsWith("/repos/acme/infra/"))
      return [403, {}];
    const page = Number(searchParams.get("page"));
    if (request.method === "GET") return [200, github.comments.slice((page - 1) * 100, page * 100)];
    if (!github.isWritable) return [403, {}];
    const { body } = /** @type {{ body: string }} */ (await json(request));
    const edited = github.comments.find(({ id }) => pathname.endsWith(`/issues/comments/${id}`));
    if (edited) edited.body = body;
    else github.comments.push({ id: github.comments.length, body, user: BOT });
    return [200, {}];
  }
  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) =>
      response.writeHead(status).end(Buffer.isBuffer(body) || typeof body === "string" ? body : JSON.stringify(body)),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  t.after(() => {
    server.close();
    rmSync(workspace, { recursive: true });
  });

  /** @param {Record<string, string>} inputs */
  async function run(inputs) {
    const all = { plan: "plan.json", "working-directory": "infra", token: "made-up", plandiff: PLANDIFF, ...inputs };
    const [summary, outputs] = [join(workspace, "summary"), join(workspace, "outputs")];
    for (const file of [summary, outputs]) writeFileSync(file, "");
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
      GITHUB_API_URL: url,
      GITHUB_SERVER_URL: url,
    };
    const child = spawn(process.execPath, [resolve("action/main.mjs")], { cwd: workspace, env });
    const [log] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return {
      status: child.exitCode,
      log,
      summary: readFileSync(summary, "utf8"),
      outputs: readFileSync(outputs, "utf8"),
    };
  }
  return { workspace, github, run };
}

await test("a failed apply is summed up, marked at its line, and meets the gate", async (t) => {
  const { run } = await repository(t);
  const { status, log, summary, outputs } = await run({ log: "apply.log", files: "main.tf", "fail-on": "likely" });
  assert.equal(status, 1);
  assert.match(summary, /^## 1 error, 1 cause/);
  assert.match(log, /^::error file=infra\/main\.tf,line=\d+,title=plandiff \(\w+\)::[^{]+$/m);
  assert.match(outputs, /^status=1\nreport=.*report\.json\n$/);
});

await test("a log that was never written is passed over, and a missing plan fails", async (t) => {
  const { run } = await repository(t);
  assert.equal((await run({ log: "never.log" })).status, 0);
  const { status, log } = await run({ plan: "never.json" });
  assert.equal(status, 2);
  assert.match(log, /^::error ::plandiff: never\.json: /);
});

await test("one comment for each plan is kept up to date, and nobody else's is touched", async (t) => {
  const { github, run } = await repository(t);
  await run({ comment: "true" });
  const first = github.comments[0]?.body ?? "";
  const copies = Array.from({ length: 150 }, (_, at) => ({
    id: at + 1,
    body: first,
    user: { login: "a", type: "User" },
  }));
  github.comments.unshift(...copies);

  await run({ comment: "true", log: "apply.log" });
  assert.equal(github.comments.length, 151);
  assert.ok(copies.every(({ body }) => body === first));
  assert.match(github.comments[150]?.body ?? "", /1 error, 1 cause/);

  await run({ comment: "true", "comment-key": "another plan" });
  assert.equal(github.comments.length, 152);
});

await test("a comment that cannot be written is a warning, and the gate still counts", async (t) => {
  const { github, run } = await repository(t);
  github.isWritable = false;
  const { status, log } = await run({ comment: "true", log: "apply.log", "fail-on": "possible" });
  assert.equal(status, 1);
  assert.match(log, /^::warning ::plandiff could not write its comment/m);
});

await test("inputs are data, whatever they look like", async (t) => {
  const { workspace, run } = await repository(t);
  const name = `--version $(touch ran) ";touch ran;" 'x'.json`;
  cpSync(join(workspace, "infra/plan.json"), join(workspace, "infra", name));
  const { status, summary } = await run({ plan: name });
  assert.equal(status, 0);
  assert.match(summary, /Plan: /);
  assert.ok(!existsSync(join(workspace, "infra/ran")));
});

await test("the command line is downloaded from the action's release, if its checksum holds", async (t) => {
  const { workspace, github, run } = await repository(t);
  writeFileSync(join(workspace, "plandiff"), `#!/bin/sh\nexec '${PLANDIFF}' "$@"\n`, { mode: 0o755 });
  const archive = execFileSync("tar", ["-czf", "-", "plandiff"], { cwd: workspace });
  github.assets
    .set(".tar.gz", archive)
    .set(".sha256", `${createHash("sha256").update(archive).digest("hex")}  a.tar.gz`);
  assert.equal((await run({ plandiff: "" })).status, 0);

  github.assets.set(".sha256", "0".repeat(64));
  const { status, log } = await run({ plandiff: "" });
  assert.equal(status, 2);
  assert.match(log, /does not have the checksum/);
});
