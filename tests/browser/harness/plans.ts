// Small made-up inputs, so that a test states the very values that it expects to see.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export interface Change {
  type?: string;
  name: string;
  module?: string;
  key?: string;
  actions?: string[];
  before?: Json;
  after?: Json;
  after_unknown?: Json;
  before_sensitive?: Json;
  after_sensitive?: Json;
  replace_paths?: Json;
}

export function textFile(name: string, text: string): Upload {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/** Plan JSON. A change is an update of a `demo_thing` unless it says otherwise. */
export function planJson(changes: Change[], rest: Record<string, Json> = {}): string {
  const resource_changes = changes.map(({ type = "demo_thing", name, module, key, ...change }) => ({
    address: `${module ? `${module}.` : ""}${type}.${name}${key === undefined ? "" : `[${JSON.stringify(key)}]`}`,
    module_address: module,
    mode: "managed",
    type,
    name,
    index: key,
    provider_name: "registry.terraform.io/example/demo",
    change: { actions: ["update"], before: null, after: null, ...change },
  }));
  return JSON.stringify({ format_version: "1.2", terraform_version: "1.9.0", resource_changes, ...rest });
}

export function plan(changes: Change[], name = "plan.json"): Upload {
  return textFile(name, planJson(changes));
}

/** Updates of `demo_thing.n0000` and on, each to its own size. */
export function manyUpdates(count: number): Change[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `n${String(index).padStart(4, "0")}`,
    before: { size: -1 },
    after: { size: index },
  }));
}

/** The error that Terraform prints when a string changes between plan and apply. */
export function inconsistency(address: string, path: string, was: string, now: string): string {
  return `Error: Provider produced inconsistent final plan

When expanding the plan for ${address} to include new values learned so far during apply, provider
"registry.terraform.io/example/demo" produced an invalid new value for ${path}: was
cty.StringVal(${JSON.stringify(was)}), but now cty.StringVal(${JSON.stringify(now)}).

This is a bug in the provider, which should be reported in the provider's own issue tracker.
`;
}
