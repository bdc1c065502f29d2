import type { Expression } from "../../../template/expression.ts";
import { toJsonText } from "../../../template/text.ts";
import { EMPTY_MAP, isList, isMap, type Value, type ValueMap } from "../../../template/value.ts";
import {
  expectList,
  expectMap,
  type FunctionDefinition,
  invalidArgument,
  listOrCall,
  wrongArgument,
} from "./definition.ts";
import { quoteKeys } from "./quote.ts";

const FORM = "[map, {keys: map, values: map}]";

export const mapReplace: FunctionDefinition = {
  description: "Renames keys and replaces values at the top level of a map.",
  prepare: (argument) => listOrCall(argument, FORM, 2),
  apply(argument, _scope, _origin, written) {
    const items = expectList(argument, "The argument");
    if (items.length !== 2) throw invalidArgument(`Write the argument as ${FORM}.`);
    const input = mapOrNull(items[0], "The first item");
    const { keys, values } = readChanges(mapOrNull(items[1], "The second item"), written);
    const output = new Map<string, Value>();
    for (const [key, value] of input) {
      const renamed = keyText(keys.get(key) ?? key);
      if (renamed !== key && (input.has(renamed) || output.has(renamed))) {
        const clash = input.has(renamed) ? "is already in the map" : "is given to two keys";
        throw invalidArgument(`The new key ${quoteKeys([renamed], written)} ${clash}.`);
      }
      const replacement = typeof value === "string" ? values.get(value) : undefined;
      output.set(renamed, replacement === undefined ? value : replacement);
    }
    return output;
  },
};

function readChanges(changes: ValueMap, written: Expression): { keys: ValueMap; values: ValueMap } {
  const others = [...changes.keys()].filter((key) => key !== "keys" && key !== "values");
  if (others.length > 0) {
    throw invalidArgument(`The second item takes only keys and values, not ${quoteKeys(others, written)}.`);
  }
  return { keys: mapOrNull(changes.get("keys"), "keys"), values: mapOrNull(changes.get("values"), "values") };
}

function mapOrNull(value: Value | undefined, subject: string): ValueMap {
  return expectMap(value ?? EMPTY_MAP, subject);
}

function keyText(key: Value): string {
  if (isList(key) || isMap(key)) throw wrongArgument("A new key", "a string or number", key);
  return typeof key === "string" ? key : toJsonText(key);
}
