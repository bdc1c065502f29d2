import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import ssh2 from "ssh2";
import sshpk from "sshpk";

export interface SshServer {
  readonly port: number;
  readonly user: string;
  /** OpenSSH has none, since it could only check the machine's real passwords. */
  readonly password: string | undefined;
  /** The text of a private key that it accepts. */
  readonly key: string;
  readonly hostKey: string;
  /** The temporary home of whoever logs in. */
  readonly home: string;
  close(): Promise<void>;
}

export const USES_OPENSSH = Boolean(process.env.HEARTH_TEST_SSHD);

/** There is no terminal to echo what is typed, so the shell does. */
const ECHOING_SHELL = `exec 2>&1; while printf '$ '; read -r line; do printf '%s\\n' "$line"; eval "$line"; done`;

export const newKey = () => sshpk.generatePrivateKey("ecdsa");

interface Options {
  /** The key that it accepts, in place of a new one. */
  readonly userKey?: sshpk.PrivateKey;
  /** Plays a device's shell in place of the machine's own. Only ssh2's server can. */
  readonly device?: (channel: ssh2.ServerChannel, dropConnections: () => void) => void;
  readonly port?: number;
  readonly algorithms?: ssh2.Algorithms;
}

/** An SSH server on 127.0.0.1: ssh2's, or OpenSSH's when HEARTH_TEST_SSHD is set. */
export async function startSshServer(options: Options = {}): Promise<SshServer> {
  const folder = await mkdtemp(join(tmpdir(), "hearth-ssh-"));
  const home = join(folder, "home");
  await mkdir(home);
  const [hostKey, userKey] = [newKey(), options.userKey ?? newKey()];
  const start = USES_OPENSSH && !options.device ? openSsh : inProcess;
  const { stop, ...login } = await start({ folder, home, hostKey, userKey }, options);
  return {
    ...login,
    home,
    key: userKey.toString("openssh"),
    hostKey: hostKey.toPublic().toString("ssh").split(" ").slice(0, 2).join(" "),
    async close() {
      await stop();
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

async function inProcess({ home, hostKey, userKey }, { device, algorithms, port }: Options) {
  const [user, password] = ["deployer", `password-${randomUUID()}`];
  const allowed = ssh2.utils.parseKey(userKey.toPublic().toString("ssh")) as ssh2.ParsedKey;
  const accepts = (login) =>
    login.method === "password"
      ? login.password === password
      : login.method === "publickey" &&
        login.key.data.equals(allowed.getPublicSSH()) &&
        (!login.signature || allowed.verify(login.blob, login.signature, login.hashAlgo) === true);

  const ssh = new ssh2.Server({ hostKeys: [hostKey.toString("pem")], algorithms }, (client) => {
    client.on("error", () => client.end());
    client.on("authentication", (login) =>
      login.username === user && accepts(login) ? login.accept() : login.reject(["password", "publickey"]),
    );
    client.on("session", (accept) =>
      accept()
        .on("pty", (grant) => grant())
        .on("exec", (open, _reject, { command }) => run(open(), command, home))
        .on("shell", (open) => (device ? device(open(), dropConnections) : run(open(), ECHOING_SHELL, home))),
    );
  });
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    ssh.injectSocket(socket);
  });
  function dropConnections() {
    for (const socket of sockets) socket.destroy();
  }
  async function stop() {
    dropConnections();
    await new Promise((closed) => server.close(closed));
  }
  return { port: await listen(server, port), user, password, stop };
}

function run(channel, command, home) {
  const env = { HOME: home, PATH: process.env.PATH, SSH_CONNECTION: "127.0.0.1 1 127.0.0.1 2" };
  const child = spawn("/bin/sh", ["-c", command], { cwd: home, env });
  channel.pipe(child.stdin).on("error", () => channel.resume());
  child.stdout.pipe(channel, { end: false });
  child.stderr.pipe(channel.stderr, { end: false });
  child.on("close", (code) => {
    channel.exit(code ?? 1);
    channel.end();
  });
}

async function openSsh({ folder, home, hostKey, userKey }, options: Options) {
  const probe = createServer();
  const port = await listen(probe, options.port);
  await new Promise((closed) => probe.close(closed));
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${folder}/host_key`,
    `AuthorizedKeysFile ${folder}/authorized_keys`,
    `SetEnv HOME=${home}`,
    "AuthenticationMethods publickey",
    "PidFile none",
    "PermitUserRC no",
    "StrictModes no",
    "UsePAM no",
    "MaxStartups 100",
  ];
  await writeFile(join(folder, "host_key"), hostKey.toString("pem"), { mode: 0o600 });
  await writeFile(join(folder, "authorized_keys"), userKey.toPublic().toString("ssh"));
  await writeFile(join(folder, "config"), settings.join("\n"));
  // As root it needs this empty folder, which its service would have made.
  if (userInfo().uid === 0) await mkdir("/run/sshd", { recursive: true, mode: 0o755 });

  const sshd = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", join(folder, "config")], { stdio: "pipe" });
  await new Promise((listening, failed) => {
    let log = "";
    sshd.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Server listening")) listening(undefined);
    });
    sshd.on("error", failed).on("exit", () => failed(new Error(`sshd did not start: ${log}`)));
  });
  async function stop() {
    if (sshd.exitCode === null && sshd.kill()) await once(sshd, "exit");
  }
  return { port, user: userInfo().username, password: undefined, stop };
}

async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}
