import { compareText, textLength, toJsonText, toText } from "../../../template/text.ts";
import { isList, isMap, type Value, type ValueMap } from "../../../template/value.ts";
import {
  expectList,
  expectMap,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  joinWithinLimit,
  writtenEntries,
  wrongArgument,
} from "./definition.ts";

export const replaceScalars = define((value) => {
  if (!isList(value) && !isMap(value)) return toText(value ?? "");
  throw wrongArgument("Before version 2015-10-15, each value in params", "a string or number", value);
});

/** Writes maps and lists as JSON. */
export const replaceAny = define((value) => (isList(value) || isMap(value) ? toJsonText(value) : toText(value ?? "")));

function define(write: (value: Value) => string): FunctionDefinition {
  return {
    prepare(argument) {
      const entries = writtenEntries(argument);
      const [template, params] = [entries?.get("template"), entries?.get("params")];
      if (!template || !params) throw invalidArgument("Write the argument as a map with template and params.");
      if (params.kind !== "call" && !writtenEntries(params)) throw invalidArgument("params must be a map.");
      return { kind: "list", items: [template, params] };
    },
    apply(argument) {
      const [template, params] = expectList(argument, "The argument");
      return replace(expectString(template, "template"), expectMap(params, "params"), write);
    },
  };
}

/** Each key, longest first, splits the pieces that earlier keys left, so no replacement is searched again. */
function replace(template: string, params: ValueMap, write: (value: Value) => string): string {
  // Even places hold what is left of the template, and odd places hold replacements.
  let pieces = [template];
  for (const key of [...params.keys()].sort((a, b) => textLength(b) - textLength(a) || compareText(a, b))) {
    if (key === "") throw invalidArgument("A key in params is empty.");
    const replacement = write(params.get(key) ?? null);
    if (template.includes(key)) pieces = splitPieces(pieces, key, replacement);
  }
  return joinWithinLimit(pieces, "");
}

function splitPieces(pieces: readonly string[], key: string, replacement: string): string[] {
  const result: string[] = [];
  pieces.forEach((piece, place) => {
    const parts = place % 2 === 0 ? piece.split(key) : [piece];
    parts.forEach((part, index) => {
      if (index > 0) result.push(replacement);
      result.push(part);
    });
  });
  return result;
}
