// Values to try for an argument: first by its name, then by what a validator says, then of every common shape.
import RandExp from "randexp";

/** @import { Field } from "./schema.mjs" */
/** @typedef {[string, string] | [number, number] | [boolean, boolean]} Pair Two values, for a change from one to the other. */

/** @type {(make: (digit: string) => string) => Pair} */
const numbered = (make) => [make("1"), make("2")];

const POLICY = numbered((digit) =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: `demo:Act${digit}`, Resource: "*" }],
  }),
);

/** @type {[RegExp, Pair][]} Each suits a name or a complaint that its pattern matches. */
const SHAPES = [
  [/(^|[_ ])arns?\b/i, numbered((digit) => `arn:aws:iam::123456789012:role/demo${digit}`)],
  [/^(assume_role_|access_)?policy(_document)?$/, POLICY],
  [/json/i, numbered((digit) => `{"demo":${digit}}`)],
  [/cidr|ip_range|address_prefix|address_space/i, numbered((digit) => `10.${digit}.0.0/16`)],
  [/ipv6/i, numbered((digit) => `2001:db8:${digit}::/56`)],
  [/(^|[_ ])ip(v4)?([_ ]|$)/i, numbered((digit) => `10.0.0.${digit}`)],
  [/RFC ?3339|_date$|timestamp/i, numbered((digit) => `2030-01-0${digit}T00:00:00Z`)],
  [/(^|[_ ])ur[li]s?\b|have a host/i, numbered((digit) => `https://example.com/${digit}`)],
  [/[ug]uid|tenant_id/i, numbered((digit) => `00000000-0000-4000-8000-00000000000${digit}`)],
  [/base64/i, numbered((digit) => btoa(`demo${digit}`))],
  [/account.id/i, numbered((digit) => `12345678901${digit}`)],
  [/key_vault_(key|secret)_id|path segments/, numbered((digit) => `https://demo.vault.invalid/keys/demo/${digit}`)],
  [/ddd:hh24/, numbered((digit) => `sun:0${digit}:00-sun:0${digit}:30`)],
  [/hh24/, numbered((digit) => `0${digit}:00-0${digit}:30`)],
  [/email/i, numbered((digit) => `demo${digit}@example.com`)],
  [/domain/i, numbered((digit) => `demo${digit}.example.com`)],
  [/region$/, ["us-east-1", "us-west-2"]],
  [/ISO ?8601/, numbered((digit) => `PT${digit}H`)],
  [/duration/i, numbered((digit) => `${digit}h`)],
  [/integer|number|ParseInt|quantit|version$/i, ["1", "2"]],
  [/boolean/i, ["false", "true"]],
  [/password/i, numbered((digit) => `Made-Up-Password-${digit}`)],
];

/**
 * @param {Field} field
 * @returns {Pair[]}
 */
export function byName({ name, holds }) {
  if (holds === "bool") return [[false, true]];
  if (holds === "number") return [1, 60, 1024].map((value) => [value, value * 2]);
  if (holds !== "string") return [];
  return [...suiting(name), numbered((digit) => `example${digit}`), ...SHAPES.map(([, pair]) => pair)];
}

/**
 * @param {Field} field
 * @param {string} complaint
 * @returns {Pair[]}
 */
export function byComplaint({ holds }, complaint) {
  const [first, second = first] = listedIn(complaint);
  const bounds =
    /(?:range \(|between |at least \(?|minimum of |at most \(?)(-?[\d.]*\d)(?:(?: - | and )(-?[\d.]*\d))?/.exec(
      complaint,
    );
  const [low, high] = [Number(bounds?.[1]), Number(bounds?.[2] ?? Infinity)];
  if (holds === "number") {
    if (first !== undefined) return [[Number(first), Number(second)]];
    return bounds ? [[low, Math.min(low + 1, high)], [low, high], [low / 2, low]] : []; // prettier-ignore
  }
  if (first !== undefined && second !== undefined) return [[first, second]];
  // AzureRM shows an id of the right form.
  const example = /> (\/subscriptions\/\S+)/.exec(complaint)?.[1];
  return [
    ...(example === undefined ? [] : [numbered((digit) => example + digit)]),
    ...(bounds && /length|characters/.test(complaint) ? [numbered((digit) => digit.padStart(low, "a"))] : []),
    ...matching(complaint),
    ...suiting(complaint.replace(/"[^"]*"/g, "")),
  ];
}

/** @param {string} text */
function suiting(text) {
  return SHAPES.filter(([pattern]) => pattern.test(text)).map(([, pair]) => pair);
}

/**
 * Two texts that match the regular expression in a complaint.
 * @param {string} complaint
 * @returns {Pair[]}
 */
function matching(complaint) {
  const [, quoted, bare] =
    /(?:regexp?|expression|pattern):? (?:("(?:[^"\\]|\\.)*")|['`]?(\^\S*\$))/.exec(complaint) ?? [];
  try {
    const source = quoted === undefined ? bare : String(JSON.parse(quoted));
    if (source === undefined) return [];
    /** @type {(offset: number) => string} */
    const generate = (offset) => {
      const generator = new RandExp(source);
      generator.randInt = (from, to) => Math.min(from + offset, to);
      return generator.gen();
    };
    return [[generate(1), generate(2)], [generate(0), generate(1)]]; // prettier-ignore
  } catch {
    // Go's syntax is not quite JavaScript's.
    return [];
  }
}

/**
 * The values that a complaint lists as the valid ones.
 * @param {string} complaint
 */
export function listedIn(complaint) {
  const listed = /(?:one of|valid values|values are)[^[]{0,30}\[([^\]]+)\]/i.exec(complaint)?.[1] ?? "";
  const quoted = [...listed.matchAll(/"([^"]*)"/g)].map(([, word = ""]) => word);
  return (quoted.length > 0 ? quoted : listed.split(/[ ,]+/)).filter(Boolean);
}
