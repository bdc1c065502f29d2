import { TemplateError } from "../../../template/diagnostics.ts";
import { selectEntry, selectPath } from "../../../template/path.ts";
import { parsePythonNumber } from "../../../template/text.ts";
import { isList, isMap, type Value } from "../../../template/value.ts";
import { expectString, type FunctionDefinition, writtenItems } from "./definition.ts";

export const getParam: FunctionDefinition = {
  description: "Gives the value of a parameter, or the part of it that a path of keys and indexes leads to.",
  names: (argument) => ({ kind: "parameter", name: writtenItems(argument)?.[0] ?? argument }),
  apply(argument, scope) {
    const [name, ...path] = isList(argument) ? argument : [argument];
    const value = scope.parameter(expectString(name, "The parameter's name"));
    if (value === undefined) throw new TemplateError("UnknownParameter", "The computed name is not a parameter's.");
    const found = selectPath(value, path, selectByTextToo);
    return found === undefined ? "" : found;
  },
};

function selectByTextToo(value: Value, step: Value): Value | undefined {
  return selectEntry(value, typeof step === "string" && !isMap(value) ? (parsePythonNumber(step) ?? null) : step);
}
