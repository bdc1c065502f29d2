import { toText } from "../../../template/text.ts";
import { isList, isMap, type Value } from "../../../template/value.ts";
import {
  expectMap,
  expectString,
  type FunctionDefinition,
  field,
  invalidArgument,
  isComputed,
  namedItems,
  writtenEntries,
  writtenItems,
  wrongArgument,
} from "./definition.ts";
import { replace } from "./str-replace.ts";

export const fnReplace: FunctionDefinition = {
  description: "Replaces the keys of a map, wherever they are in a string, with their values.",
  prepare(argument) {
    const named = namedItems(argument, "replacements", "text");
    const replacements = writtenItems(argument)?.[0];
    if (replacements && (isComputed(replacements) || writtenEntries(replacements))) return named;
    throw invalidArgument("The first item must be the map of replacements, and the second the text.");
  },
  apply(argument) {
    const text = expectString(field(argument, "text"), "The text");
    return replace(text, expectMap(field(argument, "replacements"), "The first item"), scalarText).text;
  },
};

function scalarText(value: Value): string {
  if (isList(value) || isMap(value)) throw wrongArgument("Each replacement", "a string or number", value);
  return toText(value ?? "");
}
