import type { Value } from "../../../template/value.ts";
import {
  expectList,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  isComputed,
  toInteger,
  writtenItems,
  wrongArgument,
} from "./definition.ts";
import { splitWithinLimit } from "./strings.ts";

const USAGE = "Write the argument as [delimiter, text] or [delimiter, text, index].";
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these separators as white space.
const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]+/u;

export const strSplit: FunctionDefinition = {
  description: "Splits a string at each delimiter, and gives the list of parts or one of them.",
  prepare(argument) {
    if (isComputed(argument) || (writtenItems(argument)?.length ?? 0) >= 2) return argument;
    throw invalidArgument(USAGE);
  },
  apply(argument) {
    const [delimiter = null, text, index] = expectList(argument, "The argument");
    if (text === undefined) throw invalidArgument(USAGE);
    if (text === null) return null;
    const parts = split(expectString(text, "What is split"), delimiter);
    return index === undefined ? parts : pick(parts, index);
  },
};

function split(text: string, delimiter: Value): string[] {
  if (delimiter === null) return splitWithinLimit(text, WHITE_SPACE).filter((part) => part !== "");
  return splitWithinLimit(text, expectString(delimiter, "The delimiter"));
}

function pick(parts: readonly string[], index: Value): string {
  const place = toInteger(index);
  if (place === undefined) throw wrongArgument("The index", "an integer", index);
  const part = parts.at(Number(place));
  if (part !== undefined) return part;
  throw invalidArgument(`The index is out of range. It counts from 0, and the number of parts is ${parts.length}.`);
}
