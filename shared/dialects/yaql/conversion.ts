import { LIMITS } from "../../limits.ts";
import { toJsonText } from "../../template/text.ts";
import { isList, isMap, type Value } from "../../template/value.ts";
import { reserveItems, reserveText, spend } from "./budget.ts";
import { type Datum, Dict, describe, isCollection } from "./datum.ts";
import { failure, limitExceeded } from "./errors.ts";
import { formatDate } from "./python/date-format.ts";
import { map, metered } from "./sequences.ts";
import { DateTime } from "./time.ts";

export function fromValue(value: Value): Datum {
  if (isMap(value)) return new Dict(Array.from(value, ([key, item]) => [key, fromValue(item)]));
  if (!isList(value)) return value;
  reserveItems(value.length);
  return value.map(fromValue);
}

/** Reads every lazy sequence to its end. A part that appears many times is paid for each time. */
export function toValue(datum: Datum, depth = 0): Value {
  if (typeof datum === "string") reserveText(datum.length);
  if (typeof datum === "bigint") reserveText(datum.toString(16).length);
  if (datum === null || typeof datum !== "object") return datum;
  if (depth >= LIMITS.documentDepth) throw limitExceeded("The nesting of the result", LIMITS.documentDepth, "levels");
  if (isCollection(datum)) return Array.from(map(metered(datum), (item) => toValue(item, depth + 1)));
  if (datum instanceof Dict) {
    spend(datum.size);
    return new Map(Array.from(datum, ([key, item]) => [toKey(key), toValue(item, depth + 1)]));
  }
  if (datum instanceof DateTime) return formatDate(datum, "%Y-%m-%dT%H:%M:%S.%f");
  throw failure(`The result holds ${describe(datum)}, which a template cannot use.`);
}

/** A template's keys are strings, so others become their JSON text. */
function toKey(key: Datum): string {
  if (key !== null && typeof key === "object") throw failure(`The result has a map whose key is ${describe(key)}.`);
  const text = typeof key === "string" ? key : toJsonText(key);
  reserveText(text.length);
  return text;
}
