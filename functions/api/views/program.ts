import type { ParameterDefinition, ParameterType, Program } from "../../../shared/template/blueprint.ts";
import { isMap, isTruthy, type Value, type ValueMap } from "../../../shared/template/value.ts";
import { MASK, masked, type View } from "./common.ts";

const TYPE_NAMES: Readonly<Record<ParameterType, string>> = {
  string: "String",
  number: "Number",
  boolean: "Boolean",
  list: "CommaDelimitedList",
  json: "Json",
};

/** What validation says of a template that is valid. */
export function programView({ template, parameters, environment }: Program): View {
  const definitions = [...template.parameters.values()];
  const hidden = definitions.filter(({ hidden }) => hidden).map(({ name }) => name);
  return {
    Description: template.description,
    Parameters: new Map(definitions.map((one) => [one.name, parameterView(one, parameters.get(one.name))])),
    ...(template.parameterGroups.length > 0 && { ParameterGroups: template.parameterGroups }),
    Environment: environmentView(environment, hidden),
  };
}

function parameterView(definition: ParameterDefinition, value: Value | undefined): Value {
  const view = new Map<string, Value>([
    ["Type", TYPE_NAMES[definition.type]],
    ["Label", definition.label],
    ["Description", definition.description],
    ["NoEcho", String(definition.hidden)],
  ]);
  if (definition.default !== undefined) view.set("Default", definition.hidden ? MASK : definition.default);
  if (value !== undefined && isTruthy(value)) view.set("Value", definition.hidden ? MASK : value);
  if (definition.tags.length > 0) view.set("Tags", definition.tags);
  for (const { terms } of definition.constraints) {
    for (const [name, term] of Object.entries(terms)) if (term !== undefined) view.set(name, term);
  }
  const descriptions = definition.constraints.flatMap(({ description }) => description || []);
  if (descriptions.length > 0) view.set("ConstraintDescription", descriptions.join(" "));
  return view;
}

function environmentView(environment: ValueMap, hidden: readonly string[]): ValueMap {
  const view = new Map(environment);
  for (const section of ["parameters", "parameter_defaults"]) {
    const values = environment.get(section);
    if (isMap(values)) view.set(section, masked(values, hidden));
  }
  return view;
}
