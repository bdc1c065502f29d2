import { createHash, randomBytes } from "node:crypto";
import type { Items, Key } from "./items.ts";

export const ROLES = ["reader", "deployer"] as const;
export type Role = (typeof ROLES)[number];

/** What the holder of a token may do. */
export interface Grant {
  readonly project: string;
  readonly role: Role;
  /** Milliseconds since 1970. */
  readonly expiresAt: number;
}

export interface Tokens {
  /** Returns the token, which cannot be read again: only its hash is stored. */
  mint(grant: Grant): Promise<string>;
  /** Undefined for a token that is unknown or has expired. */
  verify(token: string): Promise<Grant | undefined>;
}

export function createTokens(items: Items, now: () => number): Tokens {
  return {
    async mint({ project, role, expiresAt }) {
      const token = `hearth_${randomBytes(32).toString("base64url")}`;
      await items.put(keyOf(token), { project, role, expiresAt, expires: Math.ceil(expiresAt / 1000) });
      return token;
    },
    async verify(token) {
      const item = await items.get<Grant>(keyOf(token));
      // DynamoDB can take days to remove an expired item.
      if (!item || item.expiresAt <= now()) return undefined;
      return { project: item.project, role: item.role, expiresAt: item.expiresAt };
    },
  };
}

function keyOf(token: string): Key {
  return { pk: `token#${createHash("sha256").update(token).digest("hex")}`, sk: "token" };
}
