// The providers that are probed, and how each is pointed at the mock.
import { MADE_UP_ID, MOCK, TLS_MOCK_HOST } from "./mock.mjs";

/** @import { Pair } from "./samples.mjs" */
/** @import { Value } from "./values.mjs" */

/**
 * @typedef {object} Provider
 * @property {[string, ...string[]]} releases The first is searched. Its hits are then applied on each, to bound them.
 * @property {Record<string, Value>} [settings] By dotted path.
 * @property {Record<string, Record<string, Pair>>} [given] By type: arguments to set, with values that no validator tells.
 */

export const ENGINE = "1.15.5";

/** @type {Record<string, Provider>} */
export const PROVIDERS = {
  archive: { releases: ["2.8.0"] },
  aws: {
    releases: ["6.46.0", "6.0.0", "5.100.0", "5.16.0"],
    settings: {
      region: "us-east-1",
      access_key: "made-up",
      secret_key: "made-up",
      max_retries: 1,
      s3_use_path_style: true,
      skip_credentials_validation: true,
      skip_requesting_account_id: true,
    },
    given: {
      aws_ecs_task_definition: {
        container_definitions: ['[{"name":"a","image":"a:1"}]', '[{"name":"a","image":"a:2"}]'],
      },
      aws_instance: { ami: ["ami-1", "ami-2"], instance_type: ["t3.micro", "t3.small"] },
      aws_kinesis_stream: { shard_count: [1, 2] },
      aws_subnet: { cidr_block: ["10.1.1.0/24", "10.1.2.0/24"] },
      aws_vpc: { cidr_block: ["10.1.0.0/16", "10.2.0.0/16"] },
      aws_lambda_permission: { action: ["lambda:InvokeFunction", "lambda:GetFunction"] },
    },
  },
  azurerm: {
    releases: ["4.74.0", "4.59.0"],
    settings: {
      features: {},
      metadata_host: TLS_MOCK_HOST,
      subscription_id: MADE_UP_ID,
      tenant_id: MADE_UP_ID,
      client_id: MADE_UP_ID,
      client_secret: "made-up",
      use_cli: false,
      resource_provider_registrations: "none",
    },
  },
  google: {
    releases: ["7.33.0", "7.0.0", "6.49.2", "5.42.0"],
    settings: { project: "demo-project", region: "us-central1", zone: "us-central1-a", access_token: "made-up" },
  },
  helm: {
    releases: ["3.1.2", "3.0.2", "2.17.0"],
    given: { helm_release: { chart: ["./chart1", "./chart2"] } },
  },
  kubernetes: { releases: ["3.1.0", "2.38.0", "2.20.0"], settings: { host: MOCK } },
  local: { releases: ["2.9.0", "2.4.0"] },
  null: { releases: ["3.3.0", "3.2.1"] },
  random: { releases: ["3.9.0", "3.5.1"] },
  time: { releases: ["0.14.0", "0.9.1"] },
  tls: { releases: ["4.3.0", "4.0.4"] },
  vault: {
    releases: ["5.9.0"],
    settings: { address: MOCK, token: "made-up", skip_child_token: true, max_retries: 0 },
  },
};
