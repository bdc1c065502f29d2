import { type HostReply, type HostRequest, type Hosts, timeAllowedMs } from "../../shared/hosts/hosts.ts";
import { reach, type Setting } from "./targets.ts";

/**
 * It logs nothing, since a request holds credentials and a reply holds whatever a script printed.
 * `closing` cuts short whatever is under way.
 */
export function createHostHandler(setting: Setting, closing?: AbortSignal): Hosts {
  return async (request) => {
    const deadline = new AbortController();
    const abort = (): void => deadline.abort();
    const timer = setTimeout(abort, timeAllowedMs(request));
    closing?.addEventListener("abort", abort);
    try {
      return await act(request, setting, deadline.signal);
    } finally {
      clearTimeout(timer);
      closing?.removeEventListener("abort", abort);
    }
  };
}

/** Each action is loaded on demand, since most runs of the embedded host need none. */
async function act(request: HostRequest, setting: Setting, deadline: AbortSignal): Promise<HostReply> {
  switch (request.action) {
    case "learn-key": {
      const { learnKey } = await import("./ssh-login.ts");
      return reach(request, setting, (ip) => learnKey(ip, request.port, deadline));
    }
    case "http":
      return (await import("./http.ts")).callHttp(request, setting, deadline);
    case "terminal":
      return (await import("./terminal.ts")).talk(request.dialogue, setting, deadline);
    case "run": {
      const { run } = await import("./ssh.ts");
      const { connection, program } = request;
      return reach(connection, setting, (address) => run({ ...connection, address }, program, deadline));
    }
  }
}
