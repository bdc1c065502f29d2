import { connect } from "node:net";
import ssh2, { type ClientChannel, type ConnectConfig, type ServerHostKeyAlgorithm } from "ssh2";
import sshpk from "sshpk";
import type { HostReply, SshConnection } from "../../shared/hosts/hosts.ts";
import { LIMITS } from "../../shared/limits.ts";

type Settle = (reply: HostReply) => void;
type SshError = Error & { readonly level?: string; readonly code?: string };

/** A report is smaller than this, so only a host that misbehaves reaches it. */
const MOST_PRINTED_BYTES = 2 * LIMITS.jobResultBytes;

const UNREACHABLE: HostReply = {
  state: "unreachable",
  reason: "The host does not answer on its SSH port yet. If that lasts, check its address and security groups.",
};
const INTERRUPTED: HostReply = { state: "interrupted", reason: "The SSH connection to the host broke off." };
const DENIED: HostReply = {
  state: "login-denied",
  reason:
    "The host does not accept the login. Unless it is still booting, check ssh.user, and ssh.key or ssh.password.",
};
const KEY_CHANGED = refused(
  "The host's key has changed: it is not the one that was pinned on first use or given as ssh.host_key. Nothing was sent to it. If the host was rebuilt, give its new key as ssh.host_key.",
);

/** Goes no further than the key exchange. */
export function learnKey(address: string, port: number, deadline: AbortSignal): Promise<HostReply> {
  return converse({ address, port }, deadline, (_client, settle) => ({
    username: "hearth",
    hostVerifier(key: Buffer): boolean {
      const type = key.toString("latin1", 4, 4 + key.readUInt32BE(0));
      settle({ state: "answered", output: `${type} ${key.toString("base64")}`, errors: "" });
      return false;
    },
  }));
}

/** Gives the program to `sh` on standard input, where no other user of the host can see it. */
export async function run(connection: SshConnection, program: string, deadline: AbortSignal): Promise<HostReply> {
  const { user, password, key, hostKey } = connection;
  const [type = "", pinned = ""] = hostKey.trim().split(/\s+/);
  if (!/^(ssh-(ed25519|rsa)|ecdsa-sha2-nistp(256|384|521))$/.test(type) || !pinned) {
    return refused('ssh.host_key must be an Ed25519, ECDSA or RSA public key, as in "ssh-ed25519 AAAA…".');
  }
  const privateKey = key === undefined ? undefined : readKey(key);
  if (privateKey === null) return refused("ssh.key is not a private key in OpenSSH or PEM form, or has a passphrase.");

  let isSent = false;
  const reply = await converse(connection, deadline, (client, settle) => {
    client.on("keyboard-interactive", (_name, _text, _language, prompts, answer) =>
      answer(prompts.map(() => password ?? "")),
    );
    client.on("ready", () =>
      client.exec("sh", (error, channel) => {
        if (error) return settle(UNREACHABLE);
        isSent = true;
        gather(channel, settle);
        channel.end(program);
      }),
    );
    return {
      username: user,
      password,
      privateKey,
      tryKeyboard: password !== undefined,
      // A host has a key of each type, and must show the one that is known.
      algorithms: { serverHostKey: algorithmsFor(type) },
      hostVerifier(shown: Buffer): boolean {
        const isSame = shown.equals(Buffer.from(pinned, "base64"));
        if (!isSame) settle(KEY_CHANGED);
        return isSame;
      },
    };
  });
  return isSent && reply === UNREACHABLE ? INTERRUPTED : reply;
}

/** One connection, which ends with the first reply. The library's messages are never passed on, as they name the host. */
async function converse(
  { address, port }: Pick<SshConnection, "address" | "port">,
  deadline: AbortSignal,
  prepare: (client: ssh2.Client, settle: Settle) => ConnectConfig,
): Promise<HostReply> {
  const client = new ssh2.Client();
  const sock = connect({ host: address, port, noDelay: true, signal: deadline });
  try {
    return await new Promise<HostReply>((settle) => {
      sock.on("error", () => settle(UNREACHABLE)).on("close", () => settle(UNREACHABLE));
      client.on("error", (error: SshError) => settle(replyTo(error)));
      client.connect({ sock, readyTimeout: 0, ...prepare(client, settle) });
    });
  } finally {
    client.end();
    sock.destroy();
  }
}

function replyTo({ level, message }: SshError): HostReply {
  if (level === "client-authentication") return DENIED;
  if (message.includes("no matching host key")) return KEY_CHANGED;
  return message.includes("no matching") ? refused(`The host and Hearth share no cipher. ${message}.`) : UNREACHABLE;
}

function gather(channel: ClientChannel, settle: Settle): void {
  let bytes = 0;
  function keep(stream: NodeJS.ReadableStream): Buffer[] {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MOST_PRINTED_BYTES) settle(refused("The host's shell printed far more than Hearth asked it for."));
      else chunks.push(chunk);
    });
    return chunks;
  }
  const [output, errors] = [keep(channel), keep(channel.stderr)];
  channel.on("error", () => settle(INTERRUPTED));
  channel.on("close", (code: unknown) => {
    if (typeof code !== "number") return settle(INTERRUPTED);
    settle({ state: "answered", output: Buffer.concat(output).toString(), errors: Buffer.concat(errors).toString() });
  });
}

/** In OpenSSH's form, since ssh2 does not read PKCS#8. Null if it cannot be read. */
function readKey(text: string): string | null {
  try {
    const key = sshpk.parsePrivateKey(`${text.trim().replaceAll("\r\n", "\n")}\n`, "auto").toString("openssh");
    return ssh2.utils.parseKey(key) instanceof Error ? null : key;
  } catch {
    return null;
  }
}

function algorithmsFor(type: string): ServerHostKeyAlgorithm[] {
  return type === "ssh-rsa" ? ["rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"] : [type as ServerHostKeyAlgorithm];
}

function refused(reason: string): HostReply {
  return { state: "refused", reason };
}
