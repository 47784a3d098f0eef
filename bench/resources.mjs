// The five kinds of resource in the benchmark's plans. Revision 0 is the prior state; 1 and 2 are planned changes.
import { createHash } from "node:crypto";

/** @typedef {Record<string, unknown>} Attributes */

const ACCOUNT = "123456789012";

/** @type {Record<string, (index: number, revision: number) => Attributes>} */
const ATTRIBUTES = {
  aws_instance: (index, revision) => ({
    ...common(index, "ec2"),
    ami: `ami-${hash(`ami${revision}`)}`,
    instance_type: "m6i.large",
    availability_zone: "us-east-1a",
    private_ip: `10.${index >> 8}.${index & 255}.7`,
    public_ip: "",
    outpost_arn: "",
    placement_group: "",
    monitoring: true,
    subnet_id: `subnet-${hash(index % 30)}`,
    vpc_security_group_ids: [0, 1].map((k) => `sg-${hash(`${index}s${k}`)}`),
    user_data: Array.from({ length: 8 }, (_, k) => `echo step-${k} >> /var/log/boot.log`).join("\n"),
    root_block_device: [
      {
        device_name: "/dev/xvda",
        encrypted: true,
        iops: 3000,
        volume_id: `vol-${hash(`${index}v`)}`,
        volume_size: 100,
        volume_type: "gp3",
      },
    ],
    metadata_options: [{ http_endpoint: "enabled", http_tokens: "required", http_put_response_hop_limit: 2 }],
    timeouts: null,
  }),
  aws_security_group: (index, revision) => ({
    ...common(index, "ec2"),
    name: `sg-${index}`,
    vpc_id: `vpc-${hash(1)}`,
    ingress: Array.from({ length: 4 + (revision ? 1 : 0) }, (_, k) => ({
      cidr_blocks: [`10.${k + revision}.0.0/16`],
      description: `rule ${k}`,
      from_port: 8000 + k,
      to_port: 8000 + k,
      protocol: "tcp",
      ipv6_cidr_blocks: [],
      prefix_list_ids: [],
      security_groups: [],
      self: false,
    })),
  }),
  aws_iam_policy: (index, revision) => ({
    ...common(index, "iam"),
    name: `p-${index}`,
    path: "/",
    policy: JSON.stringify({
      Version: "2012-10-17",
      Statement: Array.from({ length: 5 }, (_, k) => ({
        Sid: `S${k}`,
        Effect: "Allow",
        Action: ["s3:GetObject", "s3:ListBucket", ...(revision && k === 2 ? [`s3:PutObject${revision}`] : [])],
        Resource: `arn:aws:s3:::b-${hash(`${index}b${k}`, 8)}/*`,
      })),
    }),
  }),
  aws_ecs_task_definition: (index, revision) => ({
    ...common(index, "ecs"),
    family: `app-${index}`,
    cpu: "512",
    memory: "3072",
    network_mode: "awsvpc",
    revision: 3,
    container_definitions: JSON.stringify([
      {
        name: "api",
        image: `${ACCOUNT}.dkr.ecr.us-east-1.amazonaws.com/api:${revision + 1}`,
        essential: true,
        environment: Array.from({ length: 12 }, (_, k) => ({ name: `VAR_${k}`, value: hash(`${index}e${k}`, 10) })),
        portMappings: [{ containerPort: 8080 }],
      },
    ]),
  }),
  aws_lambda_function: (index, revision) => ({
    ...common(index, "lambda"),
    function_name: `fn-${index}`,
    runtime: "python3.12",
    handler: "main.handler",
    memory_size: 256 * (revision + 1),
    skip_destroy: false,
    source_code_hash: hash(`${index}c${revision}`, 44),
    role: `arn:aws:iam::${ACCOUNT}:role/fn-${index}`,
    environment: [
      { variables: { DB_HOST: `db-${index}.internal`, DB_PASSWORD: `CANARY-${hash(`${index}p${revision}`, 12)}` } },
    ],
  }),
};

export const RESOURCE_TYPES = Object.entries(ATTRIBUTES);

/** @param {string | number} seed */
export function hash(seed, length = 17) {
  return createHash("sha256").update(String(seed)).digest("hex").slice(0, length);
}

/**
 * @param {number} index
 * @param {string} service
 */
function common(index, service) {
  const tags = {
    Name: `svc-${index}`,
    Environment: "prod",
    Team: `team-${index % 17}`,
    CostCenter: `cc-${index % 40}`,
    ManagedBy: "terraform",
  };
  const arn = `arn:aws:${service}:us-east-1:${ACCOUNT}:${service}/${hash(index)}`;
  return { id: `${service}-${hash(index)}`, arn, tags, tags_all: tags };
}
