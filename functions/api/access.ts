import { createHash, timingSafeEqual } from "node:crypto";
import type { Role } from "../../shared/store/tokens.ts";
import { ApiError, badRequest } from "./errors.ts";
import { type ProjectRequest, pathParameter, type Request } from "./request.ts";

export const PROJECT_NAME = /^[^/\p{C}]{1,255}$/u;
export const PROJECT_NAME_RULE = "must be 1 to 255 characters, with no slash or control character.";

/** Admits the holder of a token for the project in the path, if its role is enough. */
export async function admit(request: Request, needs: Role): Promise<ProjectRequest> {
  const grant = holdsFixedToken(request)
    ? undefined
    : await request.tokens.verify(tokenOf(request)).then(orUnauthorized);
  const project = pathParameter(request, "project");
  if (!PROJECT_NAME.test(project)) throw badRequest(`The project ${PROJECT_NAME_RULE}`);
  if (grant && grant.project !== project) {
    throw new ApiError(404, "NotFound", `This token is for the project "${grant.project}", and can see no other.`);
  }
  const role = grant?.role ?? "deployer";
  if (needs === "deployer" && role !== "deployer") {
    throw new ApiError(403, "Forbidden", "This token may only read. A change needs a token with the role deployer.");
  }
  return { ...request, project, role, endpoint: `${request.origin}/v1/${encodeURIComponent(project)}` };
}

/** Admits a caller whose signature API Gateway has checked, or who holds the fixed token. */
export function admitOperator(request: Request): void {
  const { authorizer } = request.event.requestContext as { authorizer?: { iam?: unknown } };
  if (authorizer?.iam || holdsFixedToken(request)) return;
  const message = "This needs a request signed with AWS credentials, or the server's own HEARTH_TOKEN.";
  const isAnonymous = !request.event.headers["x-auth-token"];
  throw isAnonymous ? new ApiError(401, "Unauthorized", message) : new ApiError(403, "Forbidden", message);
}

function tokenOf({ event }: Request): string {
  const token = event.headers["x-auth-token"];
  if (!token) throw new ApiError(401, "Unauthorized", "The request needs a token in the X-Auth-Token header.");
  return token;
}

function orUnauthorized<T>(grant: T | undefined): T {
  if (!grant) throw new ApiError(401, "Unauthorized", "The token is not known, or has expired.");
  return grant;
}

function holdsFixedToken({ event, fixedToken }: Request): boolean {
  const token = event.headers["x-auth-token"];
  return Boolean(token && fixedToken && timingSafeEqual(digest(token), digest(fixedToken)));
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
