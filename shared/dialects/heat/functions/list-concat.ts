import type { Expression } from "../../../template/expression.ts";
import type { Value, ValueList } from "../../../template/value.ts";
import { expectList, type FunctionDefinition, listOrCall } from "./definition.ts";
import { equalityKey } from "./equality-key.ts";

export const listConcat: FunctionDefinition = {
  description: "Joins lists into one.",
  prepare,
  apply: concatenate,
};

export const listConcatUnique: FunctionDefinition = {
  description: "Joins lists into one, keeping only the first of equal items.",
  prepare,
  apply(argument) {
    const firsts = new Map<string, Value>();
    for (const item of concatenate(argument)) {
      const key = equalityKey(item);
      if (!firsts.has(key)) firsts.set(key, item);
    }
    return [...firsts.values()];
  },
};

function prepare(argument: Expression): Expression {
  return listOrCall(argument, "a list of lists");
}

function concatenate(argument: Value): ValueList {
  return expectList(argument, "The argument").flatMap((list) => expectList(list ?? [], "Each item"));
}
