// Keeps one comment on the pull request up to date.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { annotate, input, variable } from "./runner.mjs";

/** @typedef {{ id: number, body: string, user: { login: string, type: string } }} Comment */

const PAGE_SIZE = 100;

/**
 * @param {string} key What tells this comment from those about other plans.
 * @param {string} markdown
 */
export async function upsertComment(key, markdown) {
  /** @type {unknown} */
  const event = JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8"));
  const number = /** @type {{ pull_request?: { number: number } }} */ (event).pull_request?.number;
  if (number === undefined) {
    annotate("notice", "plandiff wrote no comment, because this run is not for a pull request.");
    return;
  }
  const issues = `/repos/${variable("GITHUB_REPOSITORY")}/issues`;
  const marker = `<!-- plandiff ${createHash("sha256").update(key).digest("hex").slice(0, 16)} -->\n`;
  const earlier = await findOwn(`${issues}/${number}/comments`, marker);
  const body = { body: marker + markdown };
  await (earlier
    ? api("PATCH", `${issues}/comments/${earlier.id}`, body)
    : api("POST", `${issues}/${number}/comments`, body));
}

/**
 * Anyone can write the marker, so the author must fit too.
 * @param {string} path
 * @param {string} marker
 */
async function findOwn(path, marker) {
  // The token of a workflow or an app has no user, and writes as a bot.
  const user = /** @type {{ login: string } | undefined} */ (await api("GET", "/user").catch(() => undefined));
  /** @param {Comment} comment */
  const isOwn = ({ body, user: author }) =>
    body.startsWith(marker) && (user ? author.login === user.login : author.type === "Bot");
  for (let page = 1; ; page++) {
    const comments = /** @type {Comment[]} */ (await api("GET", `${path}?per_page=${PAGE_SIZE}&page=${page}`));
    const own = comments.find(isOwn);
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
async function api(method, path, body) {
  const headers = { accept: "application/vnd.github+json", authorization: `Bearer ${input("token")}` };
  const response = await fetch(variable("GITHUB_API_URL") + path, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`GitHub answered ${method} ${path} with status ${response.status}.`);
  return response.json();
}
