import { CloudError } from "../cloud/cloud-error.ts";
import { done, PartBroken, waiting } from "../resources/part.ts";
import type { HostReply, SshConnection } from "./hosts.ts";
import { reportProgram, startProgram } from "./programs.ts";
import { isOnHost, notUnderstood } from "./report.ts";
import type { Transport } from "./transport.ts";

export function overSsh(connection: SshConnection): Transport {
  return {
    async start({ hosts, spec, token }) {
      const reply = await hosts({ action: "run", connection, program: startProgram(spec, token) });
      if (reply.state !== "answered") throw errorFor(reply);
      if (!isOnHost(reply)) throw notUnderstood(spec, reply);
      return token;
    },

    // A host that cannot be asked counts as not having it: a second start is harmless, and the host may be gone for good.
    async find({ hosts, token }) {
      const reply = await hosts({ action: "run", connection, program: reportProgram(token) });
      return reply.state === "answered" && isOnHost(reply) ? [token] : [];
    },

    async poll({ hosts, token }) {
      const reply = await hosts({ action: "run", connection, program: reportProgram(token) });
      if (reply.state === "refused") throw errorFor(reply);
      return reply.state === "answered" ? done(reply) : waiting(reply.reason);
    },
  };
}

export function errorFor({ state, reason }: Exclude<HostReply, { state: "answered" }>): Error {
  switch (state) {
    case "refused":
      return new PartBroken(reason);
    case "unreachable":
      return new CloudError("HostUnreachable", reason, "throttled");
    case "interrupted":
      return new CloudError("HostInterrupted", reason, "unknown");
    // A new host may listen before it has the user's key. The engine bears with a wrong state for ten minutes.
    case "login-denied":
      return new CloudError("IncorrectHostState", reason, "refused");
  }
}
