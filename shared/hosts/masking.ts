import { maskSecrets } from "../template/mask.ts";
import type { JobSpec } from "./job.ts";
import { TAIL_BYTES } from "./programs.ts";

/** The last characters of something that a host printed, with no secret in them. */
export function maskedEnd(spec: JobSpec, text: string, characters: number): string {
  return endWithout(secretsOf(spec), text, characters);
}

/** The same, given the secrets. Each is masked line by line, and the longest first. */
export function endWithout(secrets: readonly (string | undefined)[], text: string, characters: number): string {
  // The host's own cut may have split a secret, so the line that it fell in is dropped.
  const whole = Buffer.byteLength(text) < TAIL_BYTES ? text : text.replace(/^[^\n]*/, "…");
  const lines = secrets.flatMap((secret) => secret?.split(/\r?\n/) ?? []);
  const masked = maskSecrets(whole, lines).trim();
  return masked.length > characters ? `…${masked.slice(-characters)}` : masked;
}

function secretsOf({ connection, secrets }: JobSpec): (string | undefined)[] {
  const own =
    connection.via === "ssh" ? [connection.password, connection.key, connection.user, connection.address] : [];
  return [...secrets, ...own];
}
