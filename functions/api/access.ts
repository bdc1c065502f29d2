import { isSameSecret } from "../../shared/engine/guest-token.ts";
import type { Grant, Role } from "../../shared/store/tokens.ts";
import { ApiError, badRequest, unauthorized } from "./errors.ts";
import { type ProjectRequest, pathParameter, projectEndpoint, type Request } from "./request.ts";

export const PROJECT_NAME = /^[^/\p{C}]{1,255}$/u;
export const PROJECT_NAME_RULE = "must be 1 to 255 characters, with no slash or control character.";

/** Admits the holder of a token for the project in the path, if its role is enough. */
export async function admit(request: Request, needs: Role): Promise<ProjectRequest> {
  const token = tokenOf(request);
  const grant = isFixedToken(request, token) ? undefined : await verifiedGrant(request, token);
  const project = pathParameter(request, "project");
  if (!PROJECT_NAME.test(project)) throw badRequest(`The project ${PROJECT_NAME_RULE}`);
  if (grant && grant.project !== project) {
    throw new ApiError(404, "NotFound", `This token is for the project "${grant.project}", and can see no other.`);
  }
  const role = grant?.role ?? "deployer";
  if (needs === "deployer" && role !== "deployer") {
    throw new ApiError(403, "Forbidden", "This token is a reader's. The request needs one with the role deployer.");
  }
  return { ...request, project, role, endpoint: projectEndpoint(request, project) };
}

/** Admits a caller whose signature API Gateway has checked, or who holds the fixed token. */
export function admitOperator(request: Request): void {
  const { authorizer } = request.event.requestContext as { authorizer?: { iam?: unknown } };
  const token = request.event.headers["x-auth-token"];
  if (authorizer?.iam || isFixedToken(request, token)) return;
  const message = "This needs a request signed with AWS credentials, or the server's own HEARTH_TOKEN.";
  throw token ? new ApiError(403, "Forbidden", message) : unauthorized(message);
}

export async function verifiedGrant({ tokens }: Request, token: string): Promise<Grant> {
  const grant = await tokens.verify(token);
  if (!grant) throw unauthorized("The token is not known, has expired, or was revoked.");
  return grant;
}

export function isFixedToken({ fixedToken }: Request, token: string | undefined): boolean {
  return Boolean(token && fixedToken && isSameSecret(token, fixedToken));
}

function tokenOf({ event }: Request): string {
  const token = event.headers["x-auth-token"];
  if (!token) throw unauthorized("The request needs a token in the X-Auth-Token header.");
  return token;
}
