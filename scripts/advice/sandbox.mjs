// A network namespace that has only loopback, with the mocks that one trial needs.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

/** Every script can call these, the hooks of a case too. */
const FUNCTIONS = `
serve() { local name=$1; shift; setsid "$@" > "$ROOT/run/$name.log" 2>&1 < /dev/null & echo $! >> "$ROOT/run/pids"; }
await() { for _ in $(seq 240); do curl -fsk -o /dev/null "$@" && return; sleep 1; done; echo "not up: $*"; exit 1; }
`;

const MOTO = `
serve moto moto_server -H 127.0.0.1 -p 5000
await http://127.0.0.1:5000/moto-api/
`;

const KUBERNETES = `
openssl genrsa -out key.pem 2048
echo 'made-up-token,admin,1,system:masters' > tokens.csv
serve etcd etcd --data-dir etcd
await http://127.0.0.1:2379/health
serve kube kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=. --bind-address=127.0.0.1 \
  --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --secure-port=6443 --token-auth-file=tokens.csv \
  --service-account-key-file=key.pem --service-account-signing-key-file=key.pem \
  --service-account-issuer=https://127.0.0.1:6443 --service-cluster-ip-range=10.96.0.0/16
await -H 'Authorization: Bearer made-up-token' https://127.0.0.1:6443/readyz
`;

/** @type {Record<string, string | undefined>} */
const MOCKS = { aws: MOTO, kubernetes: KUBERNETES, helm: KUBERNETES };

/**
 * @typedef {object} Sandbox
 * @property {(script: string, cwd: string) => { ok: boolean, output: string }} run Runs Bash, up to the first failure.
 * @property {() => Promise<void>} close
 */

/**
 * @param {string} root A new folder. Programs in its `bin` come first on the path.
 * @param {string[]} providers
 * @returns {Promise<Sandbox>}
 */
export async function openSandbox(root, providers) {
  const folder = join(root, "run");
  mkdirSync(folder, { recursive: true });
  // The namespace lasts as long as this process. When its input ends, also because this script died, it stops the mocks.
  const hold = "ip link set lo up && touch pids && echo && cat && xargs -r kill -KILL < pids";
  const holder = spawn("unshare", ["--map-root-user", "--net", "sh", "-c", hold], { cwd: folder, detached: true });
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error("no network namespace could be made");
  const env = {
    PATH: `${join(root, "bin")}:${process.env.PATH ?? ""}`,
    HOME: folder,
    ROOT: root,
    CHECKPOINT_DISABLE: "1",
    TF_CLI_CONFIG_FILE: join(root, "cli.tfrc"),
    TF_CLI_ARGS: "-no-color",
    TF_INPUT: "0",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: "http://127.0.0.1:5000",
  };
  const enter = ["--target", String(holder.pid), "--user", "--net", "--preserve-credentials"];
  /** @type {Sandbox} */
  const sandbox = {
    run(script, cwd) {
      const command = ["bash", "-ec", `exec 2>&1\n${FUNCTIONS}\n${script}`];
      const { status, stdout } = spawnSync("nsenter", [...enter, ...command], {
        cwd,
        env,
        encoding: "utf8",
        maxBuffer: 1 << 28,
      });
      return { ok: status === 0, output: stdout };
    },
    async close() {
      holder.stdin.end();
      await once(holder, "exit");
    },
  };
  const started = sandbox.run([...new Set(providers.map((name) => MOCKS[name]))].join("\n"), folder);
  if (started.ok) return sandbox;
  await sandbox.close();
  throw new Error(`a mock did not start: ${started.output}`);
}
