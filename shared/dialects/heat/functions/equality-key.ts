import { createHash } from "node:crypto";
import { compareText } from "../../../template/text.ts";
import { isList, isMap, type Value } from "../../../template/value.ts";

/** V8 hashes a longer string by its length alone, which would make a set of them quadratic. */
const LONGEST_KEY = 16_000;

/** The same for values that Python calls equal, so that a Set can find them. */
export function equalityKey(value: Value): string {
  const text = canonical(value);
  return text.length > LONGEST_KEY ? `#${createHash("sha256").update(text).digest("base64")}` : text;
}

function canonical(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (isList(value)) return `[${value.map(canonical).join()}]`;
  if (isMap(value)) {
    const entries = [...value].sort(([a], [b]) => compareText(a, b));
    return `{${entries.map(canonical).join()}}`;
  }
  const isWhole = typeof value === "boolean" || (typeof value === "number" && Number.isInteger(value));
  return String(isWhole ? BigInt(value) : value);
}
