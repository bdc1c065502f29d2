import type { Document } from "../../template/document.ts";
import { isList, isTruthy, type ValueMap } from "../../template/value.ts";
import { CONSTRAINTS, CUSTOM_CONSTRAINT, type WrittenConstraint } from "../heat/constraints.ts";
import type { Context } from "../heat/context.ts";
import type { Dialect } from "../heat/version-table.ts";
import { asMap, checkKeys, field, wrongKind } from "../shape.ts";

export const HOT: Dialect = {
  name: "hot",
  spell: (key) => key,
  strayResourceKeys: "refused",
  pseudoParameters: new Map([
    ["OS::stack_id", ({ id }) => id],
    ["OS::stack_name", ({ name }) => name],
    ["OS::project_id", ({ project }) => project],
  ]),
  parameterTypes: new Map([
    ["string", "string"],
    ["number", "number"],
    ["boolean", "boolean"],
    ["comma_delimited_list", "list"],
    ["json", "json"],
  ]),
  isHidden: (parameter) => isTruthy(parameter.get("hidden") ?? null),
  constraintsOf,
};

const KINDS = [...CONSTRAINTS.keys(), CUSTOM_CONSTRAINT];

function constraintsOf(name: string, parameter: Document<ValueMap>, context: Context): WrittenConstraint[] {
  const written = field(parameter, "constraints");
  const entries = written.value ?? [];
  if (!isList(entries)) {
    wrongKind(`The constraints of the parameter "${name}"`, "a list", written, context.problems);
    return [];
  }
  const subject = `A constraint of the parameter "${name}"`;
  return entries.flatMap((value, index) => readEntry({ value, at: written.at.child(index) }, subject, context) ?? []);
}

function readEntry(written: Document, subject: string, { problems, version }: Context): WrittenConstraint | undefined {
  const entry = asMap(written, subject, problems);
  // Before it has the modulo constraint, Heat already lets the key through.
  if (!entry || !checkKeys(entry, [...KINDS, "description"], subject, problems)) return undefined;
  const named = KINDS.filter((key) => entry.value.has(key));
  const kind = named.find((key) => version.constraints.includes(key));
  if (kind === undefined) {
    const advice = version.needed("constraints", named[0] ?? "") ?? ` Use one of: ${version.constraints.join(", ")}.`;
    const message = `${subject} has no rule${named[0] ? ` but ${named[0]}` : ""}.${advice}`;
    problems.error("InvalidConstraint", message, entry.at);
    return undefined;
  }
  for (const other of named.filter((key) => key !== kind)) {
    const message = `${subject} has both ${kind} and ${other}, so ${other} has no effect. Give each its own entry.`;
    problems.warn("IgnoredKey", message, entry.at.child(other));
  }
  return { kind, name: kind, argument: field(entry, kind), description: field(entry, "description").value };
}
