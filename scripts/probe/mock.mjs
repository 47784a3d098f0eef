// Stands in for every service, also as a proxy, and refuses at once. A provider that cannot connect would retry for minutes.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const MOCK = "http://127.0.0.1:5000";
export const TLS_MOCK_HOST = "127.0.0.1:5001";
export const MADE_UP_ID = "00000000-0000-4000-8000-000000000000";

const MOST_SECONDS_TO_START = 120;
const TLS_MOCK = `https://${TLS_MOCK_HOST}`;
const CLAIMS = { oid: MADE_UP_ID, tid: MADE_UP_ID, appid: MADE_UP_ID };
const TOKEN = [{}, CLAIMS, {}].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");

/** @type {[RegExp, object][]} AzureRM needs a cloud's endpoints and a token before it plans anything. */
const ANSWERS = [
  [/\/token$/, { access_token: TOKEN, token_type: "Bearer", expires_in: 86_400 }],
  [
    /^\/metadata\/endpoints/,
    {
      name: "AzureCloud",
      resourceManager: TLS_MOCK,
      microsoftGraphResourceId: TLS_MOCK,
      authentication: { loginEndpoint: TLS_MOCK, audiences: [TLS_MOCK], tenant: "common", identityProvider: "AAD" },
      suffixes: { keyVaultDns: "vault.invalid", mhsmDns: "hsm.invalid", storage: "storage.invalid" },
    },
  ],
];

/** @type {import("node:http").RequestListener} */
function answer(request, response) {
  const [, body] = ANSWERS.find(([pattern]) => pattern.test(request.url ?? "")) ?? [];
  response.writeHead(body ? 200 : 400, { "content-type": "application/json" });
  response.end(JSON.stringify(body ?? { error: { code: 400, message: "The mock refuses." } }));
}

/** Listens until the process ends, and returns the file of its certificate. */
export async function startMock() {
  const folder = mkdtempSync(join(tmpdir(), "plandiff-mock-"));
  const [key, certificate] = [join(folder, "mock.key"), join(folder, "mock.pem")];
  const subject = ["-subj", "/CN=mock", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", key, "-out", certificate];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "ignore" });
  const tls = createTlsServer({ key: readFileSync(key), cert: readFileSync(certificate) }, answer);
  const plain = createServer(answer).on("connect", (_request, socket) => {
    socket.on("error", () => undefined).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const servers = [plain.listen(5000, "127.0.0.1"), tls.listen(5001, "127.0.0.1")];
  await Promise.all(servers.map((server) => once(server.unref(), "listening")));
  return certificate;
}

/** How the names of the types start that belong to the most used services, of those that moto has. */
export const MOTO_SERVICES =
  `acm_ api_gateway apigatewayv2 appautoscaling appconfig appsync athena autoscaling backup batch
  cloudformation_stack cloudfront cloudtrail cloudwatch codebuild codecommit cognito db_ dynamodb_table ebs ec2_managed ecr
  ecs efs eip eks elasticache glue iam_ instance internet_gateway iot_ key_pair kinesis_ kms lambda launch_ lb nat_ network_
  organizations rds route s3_ scheduler secretsmanager security_group service_discovery ses sfn sns sqs ssm_ subnet
  vpc wafv2_ip wafv2_regex`.split(/\s+/);

/** Runs moto in the mock's place until this process ends. It does what AWS is asked to. */
export async function startMoto() {
  const server = spawn("moto_server", ["-H", "127.0.0.1", "-p", "5000"], { stdio: "ignore" });
  server.unref();
  process.on("exit", () => server.kill("SIGKILL"));
  for (let second = 0; second < MOST_SECONDS_TO_START; second += 1) {
    const answer = await fetch(`${MOCK}/moto-api/`).catch(() => undefined);
    if (answer?.ok) return;
    await setTimeout(1000);
  }
  throw new Error("moto did not start");
}
