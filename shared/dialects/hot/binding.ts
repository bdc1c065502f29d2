import type { Inputs } from "../../template/blueprint.ts";
import type { Problems, Site } from "../../template/diagnostics.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import type { Value, ValueMap } from "../../template/value.ts";
import { hint } from "../shape.ts";
import { checkValue, type Parameter, report } from "./parameter.ts";

export const PSEUDO_PARAMETERS: ReadonlyMap<string, keyof Inputs["stack"]> = new Map([
  ["OS::stack_id", "id"],
  ["OS::stack_name", "name"],
  ["OS::project_id", "project"],
]);

/** The value of every parameter in one stack. `at` is the section that declares them. */
export function bindParameters(
  parameters: ReadonlyMap<string, Parameter>,
  inputs: Inputs,
  at: Site,
  problems: Problems,
): ValueMap {
  for (const name of inputs.values.keys()) {
    if (!parameters.has(name)) problems.error("UnknownParameter", undeclared(name, parameters.keys(), problems), at);
  }
  const values = new Map<string, Value>();
  for (const [name, parameter] of parameters) values.set(name, bind(parameter, inputs, problems));
  for (const [name, part] of PSEUDO_PARAMETERS) values.set(name, inputs.stack[part]);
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
