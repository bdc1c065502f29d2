import { createHash } from "node:crypto";
import type { Sandbox } from "../../local/sandbox/sandbox.ts";

/** What the cloud picks for itself. Only its presence counts. */
const PICKED = new Set(["mac", "publicIp", "automaticIp", "primaryIp", "privateIp", "fingerprint"]);
const IGNORED = new Set(["id", "serial", "createdAt", "modifiedAt", "settlesAt", "clientToken"]);
const ID = /arn:aws:elasticloadbalancing:[^"]+|\b([a-z]+(?:-[a-z]+)*)-0[0-9a-f]{16}\b/g;
const RANDOM = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![0-9a-z])[0-9a-f]{8,}\b/g;
/** How many references away a difference still shows. */
const DEPTH = 3;

/**
 * The cloud's contents, a sorted line for each thing, without ids or anything else that is random. A reference becomes
 * a digest of what it refers to, so two clouds have one shape only if they hold the same things, wired the same way.
 */
export function shapeOf(sandbox: Sandbox): string[] {
  const things = sandbox.contents().map(({ kind, row }) => {
    const text = JSON.stringify(row, (key, value) => {
      if (IGNORED.has(key) || value === undefined) return undefined;
      if (PICKED.has(key)) return "*";
      if (key === "tags") return value.map(({ Key, Value }: Record<string, string>) => `${Key}=${Value}`).sort();
      return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(byKey)) : value;
    });
    return { id: row.id, text: `${kind} ${text}` };
  });
  let lines = new Map<string, string>();
  for (let depth = 0; depth <= DEPTH; depth++) {
    const digests = new Map([...lines].map(([id, line]) => [id, createHash("sha1").update(line).digest("hex")]));
    const refer = (id: string, prefix = "arn") => `<${prefix} ${digests.get(id)?.slice(0, 6) ?? "other"}>`;
    lines = new Map(things.map(({ id, text }) => [id, text.replace(ID, refer).replace(RANDOM, "*")]));
  }
  return [...lines.values()].sort();
}

function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}
