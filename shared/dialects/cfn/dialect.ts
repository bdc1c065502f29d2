import type { Inputs } from "../../template/blueprint.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import type { ValueMap } from "../../template/value.ts";
import type { WrittenConstraint } from "../heat/constraints.ts";
import type { Dialect } from "../heat/version-table.ts";
import { field } from "../shape.ts";

export const CFN: Dialect = {
  name: "cfn",
  spell: (key) => key.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase()),
  strayResourceKeys: "ignored",
  pseudoParameters: new Map([
    ["AWS::StackId", stackArn],
    ["AWS::StackName", ({ name }) => name],
    ["AWS::Region", ({ region }) => region],
  ]),
  parameterTypes: new Map([
    ["String", "string"],
    ["Number", "number"],
    ["Boolean", "boolean"],
    ["CommaDelimitedList", "list"],
    ["Json", "json"],
  ]),
  isHidden: (parameter) => toText(parameter.get("NoEcho") ?? false).toLowerCase() === "true",
  constraintsOf,
};

/** For each kind of constraint, the key that holds it, or the keys of its two bounds. */
export const CONSTRAINT_KEYS: ReadonlyMap<string, readonly [string, string?]> = new Map([
  ["range", ["MinValue", "MaxValue"]],
  ["length", ["MinLength", "MaxLength"]],
  ["allowed_values", ["AllowedValues"]],
  ["allowed_pattern", ["AllowedPattern"]],
]);

function constraintsOf(_name: string, parameter: Document<ValueMap>): WrittenConstraint[] {
  const { value: body, at } = parameter;
  const description = field(parameter, "ConstraintDescription").value;
  return [...CONSTRAINT_KEYS].flatMap(([kind, [first, second]]) => {
    const name = [first, second].find((key) => key !== undefined && body.has(key));
    if (name === undefined) return [];
    const value = second ? bounds(field(parameter, first), field(parameter, second)) : (body.get(first) ?? null);
    return { kind, name, argument: { value, at: at.child(name) }, description };
  });
}

function bounds(min: Document, max: Document): ValueMap {
  return new Map([
    ["min", min.value],
    ["max", max.value],
  ]);
}

function stackArn({ project, name, id }: Inputs["stack"]): string {
  return `arn:openstack:heat::${encodeURIComponent(project)}:stacks/${encodeURIComponent(name)}/${id}`;
}
