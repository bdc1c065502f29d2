import { isTruthy } from "../../../template/value.ts";
import { expectList, type FunctionDefinition, field, namedItems } from "./definition.ts";
import { equalityKey } from "./equality-key.ts";

export const filter: FunctionDefinition = {
  description: "Gives a list without the items that equal any of the given values.",
  hasFixedParts: true,
  prepare: (argument) => namedItems(argument, "values", "list"),
  apply(argument) {
    const [values, list] = [field(argument, "values"), field(argument, "list")];
    if (!isTruthy(list)) return list;
    const items = expectList(list, "What is filtered");
    if (!isTruthy(values)) return items;
    const unwanted = new Set(expectList(values, "The first item, the values to remove,").map(equalityKey));
    return items.filter((item) => !unwanted.has(equalityKey(item)));
  },
};
