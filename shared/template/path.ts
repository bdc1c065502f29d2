import { isUnknown, UNKNOWN } from "./unknown.ts";
import { isList, isMap, type Value, type ValueList } from "./value.ts";

/** Python's `value[step]`, where lists and strings count back from their end. Undefined if there is no such entry. */
export function selectEntry(value: Value, step: Value): Value | undefined {
  if (isUnknown(value)) return UNKNOWN;
  if (isMap(value)) return typeof step === "string" ? value.get(step) : undefined;
  if (typeof step !== "bigint" && typeof step !== "boolean") return undefined;
  if (isList(value)) return value.at(Number(step));
  return typeof value === "string" ? [...(value as string)].at(Number(step)) : undefined;
}

/** Undefined if the path leads nowhere. */
export function selectPath(value: Value, path: ValueList, select = selectEntry): Value | undefined {
  return path.reduce<Value | undefined>((found, step) => (found === undefined ? found : select(found, step)), value);
}
