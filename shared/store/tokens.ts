import { createHash, randomBytes } from "node:crypto";
import type { Items } from "./items.ts";

export const ROLES = ["reader", "deployer"] as const;
export type Role = (typeof ROLES)[number];

/** One partition holds them all, so that they can be listed with no index. */
const PARTITION = "token#grants";

/** What the holder of a token may do. */
export interface Grant {
  readonly project: string;
  readonly role: Role;
  /** Milliseconds since 1970. */
  readonly expiresAt: number;
}

export interface ListedGrant extends Grant {
  readonly id: string;
}

export interface Tokens {
  /** Returns the token, which cannot be read again: only its id is stored. */
  mint(grant: Grant): Promise<string>;
  /** Undefined for a token that is unknown, revoked or expired. */
  verify(token: string): Promise<Grant | undefined>;
  /** Those still in force, the soonest to expire first. */
  list(): Promise<ListedGrant[]>;
  /** Says whether it was in force. */
  revoke(id: string): Promise<boolean>;
}

/** A token's id is its SHA-256, so whoever finds a leaked token can tell which to revoke. */
export function tokenId(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

export function createTokens(items: Items, now: () => number): Tokens {
  // DynamoDB can take days to remove an expired item.
  const isInForce = ({ expiresAt }: Grant): boolean => expiresAt > now();

  async function find(id: string): Promise<Grant | undefined> {
    const item = /^[0-9a-f]{64}$/.test(id) ? await items.get<Grant>({ pk: PARTITION, sk: id }) : undefined;
    return item && isInForce(item) ? grantIn(item) : undefined;
  }

  return {
    async mint(grant) {
      const token = `hearth_${randomBytes(32).toString("base64url")}`;
      const expires = Math.ceil(grant.expiresAt / 1000);
      await items.put({ pk: PARTITION, sk: tokenId(token) }, { ...grantIn(grant), expires });
      return token;
    },
    verify: (token) => find(tokenId(token)),
    async list() {
      const inForce = (await items.all<Grant>(PARTITION)).filter(isInForce);
      return inForce.map((item) => ({ id: item.sk, ...grantIn(item) })).sort((a, b) => a.expiresAt - b.expiresAt);
    },
    async revoke(id) {
      if (!(await find(id))) return false;
      await items.delete({ pk: PARTITION, sk: id });
      return true;
    },
  };
}

function grantIn({ project, role, expiresAt }: Grant): Grant {
  return { project, role, expiresAt };
}
