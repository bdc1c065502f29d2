import { EMPTY_MAP } from "../../../template/value.ts";
import { expectList, expectMap, type FunctionDefinition, listOrCall } from "./definition.ts";

export const mapMerge: FunctionDefinition = {
  description: "Merges maps into one, where the last value of a key wins.",
  prepare: (argument) =>
    argument.kind === "literal" && argument.value === "" ? argument : listOrCall(argument, "a list of maps"),
  apply(argument) {
    // To Heat an empty string, which get_param gives for a missing key, is an empty list.
    const maps = argument === "" ? [] : expectList(argument, "The argument");
    return new Map(maps.flatMap((map) => [...expectMap(map ?? EMPTY_MAP, "Each item")]));
  },
};
