import { toJsonText } from "../../../template/text.ts";
import { isList, isMap, isTruthy, type Value } from "../../../template/value.ts";
import {
  expectList,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  joinWithinLimit,
  writtenItems,
  wrongArgument,
} from "./definition.ts";

/** Joins one list of strings. */
export const joinOne: FunctionDefinition = {
  prepare(argument) {
    if (writtenItems(argument)?.length === 2) return argument;
    throw invalidArgument("Write the argument as [delimiter, list]. Several lists need version 2015-10-15.");
  },
  apply(argument) {
    const [delimiter, list] = expectList(argument, "The argument");
    const items = expectList(list ?? [], "What is joined").map((item) => expectString(item ?? "", "Each item"));
    return joinWithinLimit(items, expectString(delimiter, "The delimiter"));
  },
};

/** Joins several lists, and writes maps and lists among their items as JSON. */
export const joinMany: FunctionDefinition = {
  prepare(argument) {
    if ((writtenItems(argument)?.length ?? 0) >= 2) return argument;
    throw invalidArgument("Write the argument as [delimiter, list], then any more lists.");
  },
  apply(argument) {
    const [delimiter, ...lists] = expectList(argument, "The argument");
    const items = lists.filter(isTruthy).flatMap((list) => expectList(list, "What is joined").map(itemText));
    return joinWithinLimit(items, expectString(delimiter, "The delimiter"));
  },
};

function itemText(item: Value): string {
  if (item === null || typeof item === "string") return item ?? "";
  if (isList(item) || isMap(item)) return toJsonText(item);
  throw wrongArgument("Each item", "a string, map or list (str_replace turns a number into a string)", item);
}
