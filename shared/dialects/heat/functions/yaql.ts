import { literal } from "../../../template/expression.ts";
import { isUnknown } from "../../../template/unknown.ts";
import { EMPTY_MAP } from "../../../template/value.ts";
import { checkYaql, evaluateYaql } from "../../yaql/index.ts";
import { expectList, expectString, type FunctionDefinition, invalidArgument, writtenEntries } from "./definition.ts";

export const yaql: FunctionDefinition = {
  description: "Evaluates a yaql expression on the given data.",
  hasFixedParts: true,
  prepare(argument) {
    const entries = writtenEntries(argument);
    const expression = entries?.get("expression");
    if (!entries || !expression)
      throw invalidArgument("Write the argument as a map with expression and, if needed, data.");
    const extra = [...entries.keys()].find((key) => key !== "expression" && key !== "data");
    if (extra !== undefined) throw invalidArgument(`The key "${extra}" is not allowed. Only expression and data are.`);
    if (expression.kind === "literal" && !isUnknown(expression.value))
      checkYaql(expectString(expression.value, "expression"));
    return { kind: "list", items: [expression, entries.get("data") ?? literal(EMPTY_MAP)] };
  },
  apply(argument) {
    const [expression, data = null] = expectList(argument, "The argument");
    return evaluateYaql(expectString(expression, "expression"), data);
  },
};
