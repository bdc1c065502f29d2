import type { ParameterType } from "../../template/blueprint.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import { parseJson } from "../../template/json.ts";
import { parsePythonNumber, toText } from "../../template/text.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isList, isMap, type Value } from "../../template/value.ts";

const BOOLEANS = new Map([
  ...["1", "t", "true", "on", "y", "yes"].map((word) => [word, true] as const),
  ...["0", "f", "false", "off", "n", "no"].map((word) => [word, false] as const),
]);

const CONVERSIONS: Readonly<Record<ParameterType, (value: Value) => Value>> = {
  string: asText,
  number: (value) => asNumber(value) ?? refuse("It is not a number."),
  boolean: (value) => BOOLEANS.get(toText(value).trim().toLowerCase()) ?? refuse("It is neither true nor false."),
  list: asList,
  json: asJson,
};

/** Throws TemplateError with a sentence that does not quote the value. Unknowns stay as they are. */
export function convert(value: Value, type: ParameterType): Value {
  return isUnknown(value) ? value : CONVERSIONS[type](value);
}

/** In Python a boolean is a number already. */
export function asNumber(value: Value): bigint | number | boolean | undefined {
  if (value === null || isList(value) || isMap(value)) return undefined;
  return typeof value === "string" ? parsePythonNumber(value) : value;
}

function asText(value: Value): string {
  return typeof value !== "string" && holdsUnknown(value) ? UNKNOWN : toText(value);
}

function asList(value: Value): Value {
  if (isList(value)) return value.map(asText);
  if (typeof value !== "string") return refuse("It is neither a list nor a string with commas between its items.");
  return value === "" ? [] : value.split(",");
}

function asJson(value: Value): Value {
  if (typeof value !== "string" || value === "") return value;
  const parsed = parseJson(value);
  return holdsUnknown(parsed) ? refuse("A string in it starts with the noncharacters U+FFFE U+FFFF.") : parsed;
}

function refuse(reason: string): never {
  throw new TemplateError("InvalidParameter", reason);
}
