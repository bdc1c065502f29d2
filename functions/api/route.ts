import type { Method } from "@middy/http-router";
import type { Role } from "../../shared/store/tokens.ts";
import { admit } from "./access.ts";
import { admitGuest, type GuestRequest } from "./guest.ts";
import type { Reply } from "./reply.ts";
import type { ProjectRequest, Request } from "./request.ts";

export interface Route {
  readonly method: Method;
  readonly path: string;
  handle(request: Request): Promise<Reply> | Reply;
}

type Handler<Admitted = ProjectRequest> = (request: Admitted) => Promise<Reply> | Reply;

/** A route under `/v1/{project}`. It needs a token: by default a reader's for GET, and a deployer's otherwise. */
export function projectRoute(
  method: Method,
  path: string,
  handle: Handler,
  needs: Role = method === "GET" ? "reader" : "deployer",
): Route {
  return { method, path: `/v1/{project}${path}`, handle: async (request) => handle(await admit(request, needs)) };
}

/** A route under `/guest`. It needs a resource's token: as `{token}` in the path, or else in X-Auth-Token. */
export function guestRoute(method: Method, path: string, handle: Handler<GuestRequest>): Route {
  return { method, path: `/guest${path}`, handle: async (request) => handle(await admitGuest(request)) };
}

/** Gives a module's handlers by name. The module is loaded when one of them is first called. */
export function onDemand<Module>(
  load: () => Promise<Module>,
): <Name extends keyof Module>(name: Name) => Handler<RequestOf<Module[Name]>> {
  return (name) => async (request) => ((await load())[name] as Handler<typeof request>)(request);
}

type RequestOf<Export> = Export extends Handler<infer Admitted> ? Admitted : never;
