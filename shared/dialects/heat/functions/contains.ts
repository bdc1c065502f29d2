import { equals, isList } from "../../../template/value.ts";
import { expectString, type FunctionDefinition, field, namedItems, wrongArgument } from "./definition.ts";

export const contains: FunctionDefinition = {
  description: "Tells whether a list holds a value, or a string holds another.",
  hasFixedParts: true,
  prepare: (argument) => namedItems(argument, "value", "list"),
  apply(argument) {
    const [value, within] = [field(argument, "value"), field(argument, "list")];
    if (isList(within)) return within.some((item) => equals(item, value));
    if (typeof within !== "string") throw wrongArgument("What is searched", "a list or string", within);
    return within.includes(expectString(value, "What is looked for in a string"));
  },
};
