import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { Ports } from "./ports.ts";
import { isStackId } from "./stack-id.ts";
import type { ResourceRecord, State } from "./state.ts";

// A guest's token is `<root id>.<resource uid>.<secret>`, so it leads to its resource without an index.

/** The name of the choice that holds a resource's token. */
export const TOKEN_CHOICE = "guest token";
const TOKEN = /^([0-9a-f-]{36})\.(\d{1,12})\.[0-9a-f]{48}$/;

export interface Guest {
  readonly state: State;
  /** It may be retired: what is being deleted can still have something to say to its server. */
  readonly resource: ResourceRecord;
}

export function newGuestToken(rootId: string, uid: string): string {
  return `${rootId}.${uid}.${randomBytes(24).toString("hex")}`;
}

/** The resource that a token is good for, if it still exists. */
export async function guestOf({ journal }: Ports, token: string): Promise<Guest | undefined> {
  const [, rootId = "", uid = ""] = TOKEN.exec(token) ?? [];
  let state = isStackId(rootId) ? await journal.load(rootId) : undefined;
  // Servers keep the token that they were given when another stack adopts them.
  while (state?.root.abandoned?.heir) state = await journal.load(state.root.abandoned.heir.rootId);
  const resource = state?.tables.resources.get(uid);
  const expected = resource?.choices.get(TOKEN_CHOICE)?.value;
  if (!state || !resource || expected === undefined || !isSameSecret(token, expected)) return undefined;
  return resource.action === "DELETE" && resource.status === "COMPLETE" ? undefined : { state, resource };
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
