import { HOST_CALL_MS, type Hosts } from "../../shared/hosts/hosts.ts";
import { chooseTarget, type Setting } from "./targets.ts";

/** It logs nothing, since a request holds credentials and a reply holds whatever a script printed. */
export function createHostHandler(setting: Setting): Hosts {
  return async (request) => {
    const deadline = AbortSignal.timeout(HOST_CALL_MS);
    const { address, port } = request.action === "run" ? request.connection : request;
    if (!Number.isInteger(port) || port < 1 || port > 65_535) {
      return { state: "refused", reason: "ssh.port must be a whole number from 1 to 65535." };
    }
    const target = await chooseTarget(address, setting).catch(() => undefined);
    if (!target) return { state: "unreachable", reason: "The host's name does not resolve yet." };
    if ("refusal" in target) return { state: "refused", reason: target.refusal };
    // Loaded on demand, since most runs of the embedded host never need it.
    const { learnKey, run } = await import("./ssh.ts");
    if (request.action === "learn-key") return learnKey(target.ip, port, deadline);
    return run({ ...request.connection, address: target.ip }, request.program, deadline);
  };
}
