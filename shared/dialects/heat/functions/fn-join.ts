import { expectList, expectString, type FunctionDefinition, invalidArgument, writtenItems } from "./definition.ts";
import { joinWithinLimit } from "./strings.ts";

export const fnJoin: FunctionDefinition = {
  description: "Joins a list of strings with a delimiter.",
  prepare(argument) {
    if (writtenItems(argument)?.length === 2) return argument;
    throw invalidArgument("Write the argument as [delimiter, list].");
  },
  apply(argument) {
    const [delimiter, list] = expectList(argument, "The argument");
    const items = expectList(list ?? [], "What is joined").map((item) => expectString(item ?? "", "Each item"));
    return joinWithinLimit(items, expectString(delimiter, "The delimiter"));
  },
};
