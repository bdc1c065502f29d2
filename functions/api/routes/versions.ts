import type { Reply } from "../reply.ts";
import type { Request } from "../request.ts";
import { link } from "../views/common.ts";

export function listVersions({ origin }: Request): Reply {
  return {
    status: 300,
    body: { versions: [{ id: "v1.0", status: "CURRENT", links: [link("self", `${origin}/v1/`)] }] },
  };
}
