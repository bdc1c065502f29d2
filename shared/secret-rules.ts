import { LIMITS } from "./limits.ts";
import { textLength } from "./template/text.ts";

/** Why nothing can be stored under this name. It does not quote the name, which may be a value in the wrong place. */
export function secretNameFault(name: string): string | undefined {
  if (name === "" || textLength(name) > LIMITS.secretNameCharacters)
    return `A secret's name must have from 1 to ${LIMITS.secretNameCharacters} characters.`;
  return /[\p{Cc}\p{Cs}]/u.test(name) ? "A secret's name must be one line, without control characters." : undefined;
}

export function secretValueFault(value: string): string | undefined {
  const bytes = Buffer.byteLength(value);
  return bytes > LIMITS.secretBytes
    ? `The secret has ${bytes} bytes, and the limit is ${LIMITS.secretBytes}.`
    : undefined;
}
