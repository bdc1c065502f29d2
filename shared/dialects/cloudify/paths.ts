import { selectEntry } from "../../template/path.ts";
import { isList, isMap, type Value } from "../../template/value.ts";
import { holdsLate } from "./late.ts";

/** Whether the value itself is a late call, which one that merely holds some is not. */
export function isLate(value: Value): boolean {
  return isMap(value) && value.size === 1 && holdsLate(new Map(Array.from(value.keys(), (key) => [key, null])));
}

/** Undefined if there is no such entry. A key is held as text, however it was written. */
export function entryAt(value: Value, step: Value): Value | undefined {
  if (isMap(value)) return value.get(String(step));
  return isList(value) ? selectEntry(value, step) : undefined;
}
