import { toRepr } from "../../../template/text.ts";
import { joinText, scan, spend } from "../budget.ts";
import { type Datum, DatumSet, Dict, describe, isList, isPythonList } from "../datum.ts";
import { failure } from "../errors.ts";
import { DateTime, Timespan } from "../time.ts";
import { dateText, timespanText } from "./date-format.ts";

/** yaql's `str`, which is Python's but for three words. */
export function yaqlText(datum: Datum): string {
  return datum === null || typeof datum === "boolean" ? String(datum) : pythonText(datum);
}

export function pythonText(datum: Datum): string {
  if (datum instanceof DateTime) return dateText(datum);
  if (datum instanceof Timespan) return timespanText(datum);
  return typeof datum === "string" ? datum : repr(datum);
}

export function repr(datum: Datum): string {
  spend();
  if (datum === null || typeof datum !== "object") return scan(toRepr(datum));
  if (datum instanceof Dict) return `{${commas(Array.from(datum, ([key, item]) => `${repr(key)}: ${repr(item)}`))}}`;
  if (isList(datum)) {
    const items = commas(datum.map(repr));
    return isPythonList(datum) ? `[${items}]` : `(${items}${datum.length === 1 ? "," : ""})`;
  }
  if (datum instanceof DatumSet && !datum.isView) {
    return datum.size === 0 ? "frozenset()" : `frozenset({${commas(Array.from(datum, repr))}})`;
  }
  throw failure(`str(), join() and format() cannot write ${describe(datum)} here.`);
}

function commas(parts: readonly string[]): string {
  return joinText(parts, ", ");
}
