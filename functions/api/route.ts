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

type Handler = (request: ProjectRequest) => Promise<Reply> | Reply;

/** A route under `/v1/{project}`. It needs a token: by default a reader's for GET, and a deployer's otherwise. */
export function projectRoute(
  method: Method,
  path: string,
  handle: Handler,
  needs: Role = method === "GET" ? "reader" : "deployer",
): Route {
  return { method, path: `/v1/{project}${path}`, handle: async (request) => handle(await admit(request, needs)) };
}

/** Gives a module's handlers by name. The module is loaded when one of them is first called. */
export function onDemand<Module>(load: () => Promise<Module>): (name: HandlerName<Module>) => Handler {
  return (name) => async (request) => ((await load())[name] as Handler)(request);
}

type HandlerName<Module> = { [Name in keyof Module]: Module[Name] extends Handler ? Name : never }[keyof Module];
