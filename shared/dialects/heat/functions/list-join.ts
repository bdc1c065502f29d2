import { toJsonText } from "../../../template/text.ts";
import { isList, isMap, isTruthy, type Value } from "../../../template/value.ts";
import {
  expectList,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  writtenItems,
  wrongArgument,
} from "./definition.ts";
import { fnJoin } from "./fn-join.ts";
import { joinWithinLimit } from "./strings.ts";

export const joinOne: FunctionDefinition = {
  ...fnJoin,
  hasFixedParts: true,
  prepare(argument) {
    if (writtenItems(argument)?.length === 2) return argument;
    throw invalidArgument("Write the argument as [delimiter, list]. Several lists need version 2015-10-15.");
  },
};

export const joinMany: FunctionDefinition = {
  description: "Joins the items of one or more lists with a delimiter, writing maps and lists as JSON.",
  hasFixedParts: true,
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
