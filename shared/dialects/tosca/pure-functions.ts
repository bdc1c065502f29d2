import { TemplateError } from "../../template/diagnostics.ts";
import { selectPath } from "../../template/path.ts";
import { toText } from "../../template/text.ts";
import { isList, isMap, kindOf, type Value, type ValueList } from "../../template/value.ts";
import { joinWithinLimit } from "../heat/functions/strings.ts";

/** Not TOSCA's own: follows the keys and indexes that end a get_input or get_property. */
export const SELECT = "select";

/** The functions that need nothing but their arguments. No message quotes one, since it may be secret. */
export const PURE_FUNCTIONS: ReadonlyMap<string, (items: ValueList) => Value> = new Map([
  ["concat", (items: ValueList): Value => joinWithinLimit(items.map(asText), "")],
  ["join", join],
  ["token", token],
  [SELECT, select],
]);

export function invalidArgument(message: string): TemplateError {
  return new TemplateError("InvalidArgument", message);
}

function join([items = null, delimiter = ""]: ValueList): Value {
  if (!isList(items)) throw invalidArgument(`The first argument must be a list, but it is ${kindOf(items)}.`);
  return joinWithinLimit(items.map(asText), asText(delimiter));
}

function token([text = null, separators, index]: ValueList): Value {
  if (typeof separators !== "string" || separators === "") {
    throw invalidArgument("The separators must be a string of one or more characters.");
  }
  if (typeof index !== "bigint" || index < 0) throw invalidArgument("The index must be an integer, counted from 0.");
  if (text === null) return null;
  const stops = new Set(separators);
  let [found, left] = ["", Number(index)];
  for (const character of asText(text)) {
    if (!stops.has(character)) found += left === 0 ? character : "";
    else if (left-- === 0) return found;
  }
  if (left > 0) throw invalidArgument("The text has too few tokens for that index, which counts from 0.");
  return found;
}

export function select([value = null, ...path]: ValueList): Value {
  const found = value === null ? null : selectPath(value, path);
  if (found === undefined) throw new TemplateError("UnknownEntry", "The value has no such key or index.");
  return found;
}

function asText(value: Value): string {
  if (isList(value) || isMap(value)) throw invalidArgument(`It works on text and numbers, not on ${kindOf(value)}.`);
  if (value === null) return "";
  return typeof value === "boolean" ? String(value) : toText(value);
}
