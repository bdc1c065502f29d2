import { MASK, SHORTEST_MASKED } from "../template/mask.ts";
import type { JobSpec } from "./job.ts";
import { TAIL_BYTES } from "./programs.ts";

/** The last characters of something that a host printed, with no secret in them. */
export function maskedEnd(spec: JobSpec, text: string, characters: number): string {
  // The host's own cut may have split a secret, so the line that it fell in is dropped.
  const whole = Buffer.byteLength(text) < TAIL_BYTES ? text : text.replace(/^[^\n]*/, "…");
  const masked = secretsOf(spec)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), whole)
    .trim();
  return masked.length > characters ? `…${masked.slice(-characters)}` : masked;
}

/** Line by line, and longest first. */
function secretsOf({ connection, secrets }: JobSpec): string[] {
  const own =
    connection.via === "ssh" ? [connection.password, connection.key, connection.user, connection.address] : [];
  return [...secrets, ...own]
    .flatMap((secret) => secret?.split(/\r?\n/) ?? [])
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .sort((a, b) => b.length - a.length);
}
