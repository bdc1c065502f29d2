import {
  expectString,
  type FunctionDefinition,
  field,
  invalidArgument,
  namedItems,
  writtenItems,
} from "./definition.ts";
import { splitWithinLimit } from "./strings.ts";

export const fnSplit: FunctionDefinition = {
  description: "Splits a string into a list at each delimiter.",
  prepare(argument) {
    const named = namedItems(argument, "delimiter", "text");
    const delimiter = writtenItems(argument)?.[0];
    if (delimiter?.kind === "literal" && typeof delimiter.value === "string" && delimiter.value !== "") return named;
    throw invalidArgument("The delimiter must be a string that is written out and is not empty.");
  },
  apply(argument) {
    const text = expectString(field(argument, "text"), "What is split");
    return splitWithinLimit(text, expectString(field(argument, "delimiter"), "The delimiter"));
  },
};
