import * as z from "zod";
import { LIMITS } from "../../../shared/limits.ts";
import { type ListedGrant, ROLES, tokenId } from "../../../shared/store/tokens.ts";
import { admitOperator, PROJECT_NAME, PROJECT_NAME_RULE } from "../access.ts";
import { entityNotFound } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { pathParameter, type Request, readBody } from "../request.ts";
import { onlyFields } from "../schema.ts";
import { timeText, type View } from "../views/common.ts";

const TWELVE_HOURS = 12n * 60n * 60n;
const TTL_RULE = `must be a whole number from 1 to ${LIMITS.tokenSeconds}.`;

const tokenFields = onlyFields({
  project: z.string(PROJECT_NAME_RULE).regex(PROJECT_NAME, PROJECT_NAME_RULE),
  role: z.enum(ROLES, `must be ${ROLES.join(" or ")}.`),
  ttl_seconds: z.bigint(TTL_RULE).min(1n, TTL_RULE).max(BigInt(LIMITS.tokenSeconds), TTL_RULE).nullish(),
});

export async function mintToken(request: Request): Promise<Reply> {
  admitOperator(request);
  const { project, role, ttl_seconds } = readBody(request, tokenFields);
  const expiresAt = request.ports.now() + Number(ttl_seconds ?? TWELVE_HOURS) * 1000;
  const token = await request.tokens.mint({ project, role, expiresAt });
  return { status: 201, body: { token, ...grantView({ id: tokenId(token), project, role, expiresAt }) } };
}

export async function listTokens(request: Request): Promise<Reply> {
  admitOperator(request);
  const isWanted = request.query.matcher<ListedGrant>({ project: ({ project }) => [project] });
  return { body: { tokens: (await request.tokens.list()).filter(isWanted).map(grantView) } };
}

export async function revokeToken(request: Request): Promise<Reply> {
  admitOperator(request);
  const id = pathParameter(request, "id");
  // Someone may send the token in place of its id, so the answer repeats only the start.
  if (!(await request.tokens.revoke(id))) throw entityNotFound("Token", `${id.slice(0, 7)}...`);
  return { status: 204 };
}

function grantView({ id, project, role, expiresAt }: ListedGrant): View {
  return { id, project, role, expires_at: timeText(expiresAt) };
}
