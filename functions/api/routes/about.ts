import manifest from "../../../package.json" with { type: "json" };
import type { Reply } from "../reply.ts";
import type { ProjectRequest, Request } from "../request.ts";
import { link, timeText } from "../views/common.ts";

export function listVersions({ origin }: Request): Reply {
  return {
    status: 300,
    body: { versions: [{ id: "v1.0", status: "CURRENT", links: [link("self", `${origin}/v1/`)] }] },
  };
}

export function showBuildInfo(): Reply {
  const build = { revision: `hearth-${manifest.version}` };
  return { body: { api: build, engine: build } };
}

/** There are no engine processes to list, so the one service is the installation that answers. */
export function listServices({ ports, origin }: ProjectRequest): Reply {
  const service = {
    id: ports.install,
    engine_id: ports.install,
    binary: "hearth",
    topic: "engine",
    host: ports.region,
    hostname: new URL(origin).hostname,
    status: "up",
    updated_at: timeText(ports.now()),
  };
  return { body: { services: [service] } };
}
