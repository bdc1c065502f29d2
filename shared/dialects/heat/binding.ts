import type { Inputs } from "../../template/blueprint.ts";
import type { Problems, Site } from "../../template/diagnostics.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import type { Value, ValueMap } from "../../template/value.ts";
import { hint } from "../shape.ts";
import type { Context } from "./context.ts";
import { checkValue, type Parameter, report } from "./parameter.ts";

/** The value of every parameter in one stack. `at` is the section that declares them. */
export function bindParameters(
  parameters: ReadonlyMap<string, Parameter>,
  inputs: Inputs,
  at: Site,
  { version, problems }: Context,
): ValueMap {
  for (const name of inputs.values.keys()) {
    if (!parameters.has(name)) problems.error("UnknownParameter", undeclared(name, parameters.keys(), problems), at);
  }
  const values = new Map<string, Value>();
  for (const [name, parameter] of parameters) values.set(name, bind(parameter, inputs, problems));
  for (const [name, valueIn] of version.dialect.pseudoParameters) {
    if (!values.has(name)) values.set(name, valueIn(inputs.stack));
  }
  return values;
}

export function undeclared(name: string, declared: Iterable<string>, problems: Problems): string {
  const advice = hint(name, declared, problems) || " Remove the value, or declare the parameter.";
  return `The parameter "${name}" was given a value, but the template does not declare it.${advice}`;
}

function bind(parameter: Parameter, inputs: Inputs, problems: Problems): Value {
  const { name, at } = parameter;
  if (parameter.faulty) return UNKNOWN;
  const given = inputs.values.get(name) ?? null;
  if (given !== null) {
    return report(checkValue(parameter, given, { role: "value", at, isSecret: inputs.secret.has(name) }), at, problems);
  }
  if (parameter.default !== undefined) return report(parameter.checkedDefault(), at, problems);
  if (!inputs.partial) {
    problems.error("MissingParameter", `The parameter "${name}" has no value. Give it one, or a default.`, at);
  }
  return UNKNOWN;
}
