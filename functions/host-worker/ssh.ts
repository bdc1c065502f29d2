import type { ClientChannel } from "ssh2";
import type { HostReply, SshConnection } from "../../shared/hosts/hosts.ts";
import { LIMITS } from "../../shared/limits.ts";
import { logIn, refused, type Settle, UNREACHABLE } from "./ssh-login.ts";

/** A report is smaller than this, so only a host that misbehaves reaches it. */
const MOST_PRINTED_BYTES = 2 * LIMITS.jobResultBytes;

const INTERRUPTED: HostReply = { state: "interrupted", reason: "The SSH connection to the host broke off." };

/** Gives the program to `sh` on standard input, where no other user of the host can see it. */
export async function run(connection: SshConnection, program: string, deadline: AbortSignal): Promise<HostReply> {
  let isSent = false;
  const reply = await logIn(connection, deadline, (client, settle) =>
    client.exec("sh", (error, channel) => {
      if (error) return settle(UNREACHABLE);
      isSent = true;
      gather(channel, settle);
      channel.end(program);
    }),
  );
  return isSent && reply === UNREACHABLE ? INTERRUPTED : reply;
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
