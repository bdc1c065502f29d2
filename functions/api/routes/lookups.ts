import { lookedUpStack } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { stackUrl } from "../views/common.ts";

/** Sends a client that knows a stack's name or id to the address that has both. */
export function redirectTo(suffix: string): (request: ProjectRequest) => Promise<Reply> {
  return async (request) => {
    const { stack } = await lookedUpStack(request);
    const { raw } = request.query;
    const location = stackUrl(request.endpoint, stack) + suffix + (raw && `?${raw}`);
    return { status: 302, headers: { location }, body: { code: 302, title: "Found", location } };
  };
}
