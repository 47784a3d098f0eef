// Generates resources that exist, and two edited configurations of each: A, and B, which edits A again or equals it.
import { Seeded } from "./random.mjs";
import { anyOf, document, heredoc, list, oneOf, record } from "./shapes.mjs";

/** @typedef {import("./cases.mjs").Json} Json */
/** @typedef {import("./shapes.mjs").Shape} Shape */
/** @typedef {{ type: string, name: string, before: Json, a: Json, b: Json }} Resource */
/** @typedef {{ type: string, body: Shape, hasSets?: boolean }} Kind */

const word = oneOf("red", "green", "blue", "one two three", 'say "hi"', "é世", "<a&b>", "x -> y", "# z");
const port = oneOf(22, 80, 443, 8080);
const flag = oneOf(true, false);
const cidr = oneOf("10.0.0.0/8", "10.1.0.0/16", "192.168.0.0/24", "0.0.0.0/0");
const sentence = "a line with so many words in it that no terminal and no mail client has room for all of them at once";
const script = heredoc(oneOf("set -e", "  indented", "- item", "+ plus", "}", "EOT", "# note", "a -> b", "", sentence));
const tags = record({ "Team?": word, "cost centre?": word, "k:v?": word, "Empty?": oneOf("") });
const route = record({ target: word, weight: oneOf(0, 100), "open?": flag, "ports?": list(port, 0, 3) });
const named = record({ name: oneOf("a", "b", "c", "d", "e", "f"), size: port, "zone?": word });
const actions = list(oneOf("s3:GetObject", "s3:PutObject", "s3:ListBucket", "sqs:SendMessage", "iam:*"), 1, 4);
const statement = record({
  Effect: oneOf("Allow", "Deny"),
  Action: actions,
  Resource: oneOf("*", "arn:aws:s3:::logs/*", "arn:aws:s3:::prod/*"),
  "Condition?": record({ StringEquals: record({ "s3:prefix?": oneOf("", "home/"), "aws:SourceVpc": word }) }),
});
const policy = document(record({ Version: oneOf("2012-10-17"), Statement: list(statement, 1, 4) }));
const nested = record({
  "routes?": list(route),
  "labels?": tags,
  "run?": script,
  "grid?": list(list(port, 0, 3), 0, 3),
});
const mixed = anyOf(word, port, oneOf(null, "", sentence), list(word, 0, 2), route, script, document(route));
const secret = oneOf(...["hush-hush-1", "hush-hush-2"].map((text) => `\${sensitive("${text}")}`));

/** @type {(input: Shape, hasSets?: boolean) => Kind} */
const data = (input, hasSets = false) => ({ type: "terraform_data", body: record({ input }), hasSets });

/** These need no provider. The engine prints their values as it prints JSON. */
const DYNAMIC = [
  data(list(word, 0, 10)),
  data(list(route)),
  data(list(named)),
  data(nested),
  data(script),
  data(record({ first: mixed, "second?": mixed })),
  data(record({ open: word, "closed?": secret })),
  data(document(list(route))),
  data(document(nested)),
  data(record({ settings: document(record({ inner: document(route), size: port })) })),
  data(policy, true),
];

const none = oneOf(null);
const rule = record({
  from_port: oneOf(22, 80),
  to_port: oneOf(443, 8080),
  protocol: oneOf("tcp", "udp"),
  cidr_blocks: list(cidr, 1, 2),
  description: oneOf(null, "web", "admin"),
  ...{ ipv6_cidr_blocks: none, prefix_list_ids: none, security_groups: none, self: none },
});
const action = record({
  name: oneOf("Build", "Approve", "Deploy"),
  category: oneOf("Build", "Deploy"),
  ...{ owner: oneOf("AWS"), provider: oneOf("CodeBuild"), version: oneOf("1") },
  "input_artifacts?": list(oneOf("source", "built", "tested"), 1, 3),
  "configuration?": record({ ProjectName: word, "Settings?": document(route) }),
});
const disk = record({
  device_name: oneOf("/dev/sda1", "/dev/sdb"),
  "ebs?": record({ volume_size: oneOf(8, 20, 100), "volume_type?": oneOf("gp3", "io2") }),
});
const corsRule = record({
  allowed_methods: list(oneOf("GET", "PUT", "POST"), 1, 3),
  allowed_origins: list(oneOf("*", "https://a.example", "https://b.example"), 1, 2),
  "max_age_seconds?": oneOf(60, 3000),
});
const expiry = record({
  id: oneOf("logs", "temp", "old"),
  status: oneOf("Enabled", "Disabled"),
  filter: record({ prefix: oneOf("logs/", "tmp/") }),
  "expiration?": record({ days: oneOf(30, 90) }),
});
const name = oneOf("demo");

/**
 * Resources with real schemas: nested blocks in lists and sets, typed lists, sets and maps, and replacements.
 * @type {Kind[]}
 */
const TYPED = [
  { type: "aws_security_group", body: record({ name, ingress: list(rule, 1, 4), "tags?": tags }), hasSets: true },
  {
    type: "aws_db_parameter_group",
    body: record({ name, family: oneOf("mysql8.0"), parameter: list(record({ name: word, value: port }), 1, 5) }),
    hasSets: true,
  },
  {
    type: "aws_s3_bucket_cors_configuration",
    body: record({ bucket: name, cors_rule: list(corsRule, 1, 4) }),
    hasSets: true,
  },
  { type: "aws_iam_policy", body: record({ name, policy }), hasSets: true },
  {
    type: "aws_codepipeline",
    body: record({
      name,
      role_arn: oneOf("arn:aws:iam::123456789012:role/demo"),
      artifact_store: record({ location: name, type: oneOf("S3") }),
      stage: list(record({ name: oneOf("Source", "Test", "Release"), action: list(action, 1, 2) }), 2, 4),
    }),
  },
  { type: "aws_launch_template", body: record({ name, block_device_mappings: list(disk, 1, 4), "tags?": tags }) },
  { type: "aws_s3_bucket_lifecycle_configuration", body: record({ bucket: name, rule: list(expiry, 1, 4) }) },
  {
    type: "aws_vpc_dhcp_options",
    body: record({ domain_name_servers: list(oneOf("10.0.0.2", "10.0.0.3", "8.8.8.8"), 1, 3), "tags?": tags }),
  },
  { type: "aws_s3_object", body: record({ bucket: name, key: name, content: script, "tags?": tags }) },
];

/**
 * The name of a resource tells the judge whether the order of its lists matters.
 * @param {"dynamic" | "typed"} suite
 * @param {number} count
 * @param {number} seed
 * @returns {Resource[]}
 */
export function makeResources(suite, count, seed) {
  const random = new Seeded(seed);
  const kinds = suite === "dynamic" ? DYNAMIC : TYPED;
  return Array.from({ length: count }, (_, index) => {
    const { type, body, hasSets } = /** @type {Kind} */ (kinds[index % kinds.length]);
    /** @type {(value: Json) => Json} */
    const edited = (value) => {
      for (let tries = 0; tries < 20; tries++) {
        const other = body.edit(value, random);
        if (JSON.stringify(other) !== JSON.stringify(value)) return other;
      }
      return value;
    };
    const before = body.make(random);
    const a = random.below(2) === 0 ? edited(before) : edited(edited(before));
    const b = random.below(4) === 0 ? a : edited(random.below(4) === 0 ? before : a);
    return { type, name: `${hasSets ? "sets" : "lists"}_${index}`, before, a, b };
  });
}
