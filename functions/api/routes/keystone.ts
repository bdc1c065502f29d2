import * as z from "zod";
import { type Grant, tokenId } from "../../../shared/store/tokens.ts";
import { isMap, type Value } from "../../../shared/template/value.ts";
import { isFixedToken, PROJECT_NAME, PROJECT_NAME_RULE, verifiedGrant } from "../access.ts";
import { badRequest, unauthorized } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { projectEndpoint, type Request, readBody } from "../request.ts";
import { link, timeText, type View } from "../views/common.ts";

// As much of Keystone's v3 API as a client needs to find Hearth. Whatever the method, the secret is a Hearth token.

/** From `auth.identity` down to the secret. */
const SECRET_PATHS = [
  ["token", "id"],
  ["application_credential", "secret"],
  ["password", "user", "password"],
] as const;

/** A client does not say which region it will look for. This is the one that most OpenStack settings name. */
const USUAL_REGION = "RegionOne";
const INTERFACES = ["public", "internal", "admin"];
/** The fixed token never expires, but clients need a time. They sign in again after it. */
const FIXED_SESSION_MS = 12 * 60 * 60 * 1000;

const signInFields = z.object({ auth: z.custom<Value>((value) => value instanceof Map, "must be a JSON object.") });

export function showIdentityVersion({ origin }: Request): Reply {
  return { body: { version: { id: "v3.0", status: "stable", links: [link("self", `${origin}/v3/`)] } } };
}

export async function signIn(request: Request): Promise<Reply> {
  const { auth } = readBody(request, signInFields);
  const { method, token } = credentialIn(auth);
  const { project, role, expiresAt } = await grantFor(request, token, auth);
  const domain = { id: "default", name: "Default" };
  const view = {
    methods: [method],
    issued_at: timeText(request.ports.now()),
    expires_at: timeText(expiresAt),
    user: { id: isFixedToken(request, token) ? "operator" : tokenId(token), name: role, domain },
    project: { id: project, name: project, domain },
    roles: [{ id: role, name: role }],
    catalog: catalog(request, project),
  };
  return { status: 201, headers: { "x-subject-token": token }, body: { token: view } };
}

function credentialIn(auth: Value): { method: string; token: string } {
  for (const path of SECRET_PATHS) {
    const token = textAt(auth, ["identity", ...path]);
    if (token) return { method: path[0], token };
  }
  const places = SECRET_PATHS.map((path) => path.join(".")).join(", ");
  throw badRequest(`auth.identity must hold a Hearth token, as one of ${places}.`);
}

async function grantFor(request: Request, token: string, auth: Value): Promise<Grant> {
  const scope = textAt(auth, ["scope", "project", "id"]) ?? textAt(auth, ["scope", "project", "name"]);
  if (!isFixedToken(request, token)) {
    const grant = await verifiedGrant(request, token);
    if (scope === undefined || scope === grant.project) return grant;
    throw unauthorized(`This token is for the project "${grant.project}", and can see no other.`);
  }
  const project = scope ?? textAt(auth, ["identity", "application_credential", "id"]);
  if (project === undefined) {
    throw badRequest("The server's own token needs a project: as the scope, or as the application credential's id.");
  }
  if (!PROJECT_NAME.test(project)) throw badRequest(`The project ${PROJECT_NAME_RULE}`);
  return { project, role: "deployer", expiresAt: request.ports.now() + FIXED_SESSION_MS };
}

function catalog(request: Request, project: string): View[] {
  const url = projectEndpoint(request, project);
  const endpoints = [request.ports.region, USUAL_REGION].flatMap((region) =>
    INTERFACES.map((name) => ({ id: `${region}-${name}`, interface: name, region, region_id: region, url })),
  );
  return [{ id: "hearth", name: "heat", type: "orchestration", endpoints }];
}

function textAt(top: Value, path: readonly string[]): string | undefined {
  const value = path.reduce<Value | undefined>((map, key) => (isMap(map) ? map.get(key) : undefined), top);
  return typeof value === "string" ? value : undefined;
}
