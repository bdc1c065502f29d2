import { TemplateError } from "../../../template/diagnostics.ts";
import { parseJson } from "../../../template/json.ts";
import { selectEntry } from "../../../template/path.ts";
import { TextError } from "../../../template/sites.ts";
import { isList, isMap, type Value } from "../../../template/value.ts";
import {
  expectString,
  type FunctionDefinition,
  field,
  invalidArgument,
  namedItems,
  toInteger,
  wrongArgument,
} from "./definition.ts";

export const fnSelect: FunctionDefinition = {
  description: "Gives an item of a list or an entry of a map, or an empty string if there is none.",
  prepare: (argument) => namedItems(argument, "index", "collection"),
  apply(argument) {
    const found = select(readCollection(field(argument, "collection")), field(argument, "index"));
    return found === undefined ? "" : found;
  },
};

function select(collection: Value, index: Value): Value | undefined {
  if (collection === null) return undefined;
  if (isMap(collection)) return collection.get(expectString(index, "The key into a map"));
  if (!isList(collection)) throw wrongArgument("What is selected from", "a list or map", collection);
  const place = toInteger(index);
  if (place === undefined) throw wrongArgument("The index into a list", "an integer", index);
  return selectEntry(collection, place);
}

function readCollection(value: Value): Value {
  if (typeof value !== "string") return value;
  try {
    return value === "" ? null : parseJson(value);
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    if (error.code === "LimitExceeded") throw new TemplateError(error.code, error.message);
    throw invalidArgument(`A string to select from must hold a list or map as JSON. ${error.message}`);
  }
}
