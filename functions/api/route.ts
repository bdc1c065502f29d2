import type { Method } from "@middy/http-router";
import type { Role } from "../../shared/store/tokens.ts";
import { admit } from "./access.ts";
import type { Reply } from "./reply.ts";
import type { ProjectRequest, Request } from "./request.ts";

export interface Route {
  readonly method: Method;
  readonly path: string;
  handle(request: Request): Promise<Reply> | Reply;
}

/** A route under `/v1/{project}`. It needs a token: by default a reader's for GET, and a deployer's otherwise. */
export function projectRoute(
  method: Method,
  path: string,
  handle: (request: ProjectRequest) => Promise<Reply>,
  needs: Role = method === "GET" ? "reader" : "deployer",
): Route {
  return { method, path: `/v1/{project}${path}`, handle: async (request) => handle(await admit(request, needs)) };
}
