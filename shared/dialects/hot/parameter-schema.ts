import type { ParameterDefinition, ParameterType } from "../../template/blueprint.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { EMPTY_MAP, isList, isTruthy, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, hint, wrongKind } from "../shape.ts";
import { CONSTRAINTS, malformed, type Rule } from "./constraints.ts";
import type { Context } from "./context.ts";
import { type Checked, checkValue, type Parameter, report } from "./parameter.ts";
import { needsVersion } from "./versions.ts";

const TYPES: ReadonlyMap<string, ParameterType> = new Map([
  ["string", "string"],
  ["number", "number"],
  ["boolean", "boolean"],
  ["comma_delimited_list", "list"],
  ["json", "json"],
]);

const CUSTOM = "custom_constraint";

interface Constraints {
  readonly rules: Rule[];
  readonly customConstraints: ParameterDefinition["customConstraints"][number][];
}

/** `override` is the environment's default, which takes the place of the template's. */
export function parseParameter(
  name: string,
  written: Document,
  override: Document | undefined,
  context: Context,
): Parameter {
  const { problems, version } = context;
  const subject = `The parameter "${name}"`;
  const map = asMap(written, subject, problems);
  const body = map ?? { value: EMPTY_MAP, at: written.at };
  checkKeys(body, version.parameterKeys, subject, problems, (key) => needsVersion("parameterKeys", key));
  if (!isList(body.value.get("tags") ?? []))
    wrongKind(`The tags of "${name}"`, "a list", field(body, "tags"), problems);
  const type = map && readType(subject, map, context);
  const fallback = override ?? field(body, "default");
  let checked: Checked | undefined;
  const parameter: Parameter = {
    name,
    at: written.at,
    type: type ?? "string",
    description: toText(body.value.get("description") ?? ""),
    default: fallback.value ?? undefined,
    hidden: isTruthy(field(body, "hidden").value),
    immutable: isTruthy(field(body, "immutable").value),
    ...(type ? readConstraints(name, type, field(body, "constraints"), context) : { rules: [], customConstraints: [] }),
    faulty: type === undefined,
    checkedDefault: () => (checked ??= checkValue(parameter, fallback.value, { role: "default", at: fallback.at })),
  };
  // Heat holds a default to the constraints even when a value is given.
  if (fallback.value !== null && parameter.rules.length > 0) report(parameter.checkedDefault(), written.at, problems);
  return parameter;
}

function readType(subject: string, body: Document<ValueMap>, { problems }: Context): ParameterType | undefined {
  const { value, at } = field(body, "type");
  const type = TYPES.get(toText(value));
  if (type) return type;
  const advice = hint(value, TYPES.keys(), problems) || ` Use one of: ${[...TYPES.keys()].join(", ")}.`;
  if (value === null) problems.error("MissingKey", `${subject} has no type.${advice}`, at);
  else problems.error("UnknownParameterType", `${subject} cannot have the type "${toText(value)}".${advice}`, at);
  return undefined;
}

function readConstraints(name: string, type: ParameterType, written: Document, context: Context): Constraints {
  const { problems, version } = context;
  const found: Constraints = { rules: [], customConstraints: [] };
  const entries = written.value ?? [];
  if (!isList(entries)) {
    wrongKind(`The constraints of the parameter "${name}"`, "a list", written, problems);
    return found;
  }
  const subject = `A constraint of the parameter "${name}"`;
  // Before it has the modulo constraint, Heat already lets the key through.
  const keys = [...CONSTRAINTS.keys(), CUSTOM, "description"];
  entries.forEach((value, index) => {
    const entry = asMap({ value, at: written.at.child(index) }, subject, problems);
    if (!entry || !checkKeys(entry, keys, subject, problems)) return;
    const named = keys.filter((key) => key !== "description" && entry.value.has(key));
    const kind = named.find((key) => version.constraints.includes(key));
    if (kind === undefined) {
      const advice = needsVersion("constraints", named[0] ?? "") ?? ` Use one of: ${version.constraints.join(", ")}.`;
      problems.error(
        "InvalidConstraint",
        `${subject} has no rule${named[0] ? ` but ${named[0]}` : ""}.${advice}`,
        entry.at,
      );
      return;
    }
    for (const other of named.filter((key) => key !== kind)) {
      const message = `${subject} has both ${kind} and ${other}, so ${other} has no effect. Give each its own entry.`;
      problems.warn("IgnoredKey", message, entry.at.child(other));
    }
    try {
      addConstraint(found, kind, entry, type);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const message = `The ${kind} constraint of the parameter "${name}" is invalid. ${error.message}`;
      problems.error(error.code === "LimitExceeded" ? error.code : "InvalidConstraint", message, entry.at.child(kind));
    }
  });
  return found;
}

function addConstraint(found: Constraints, kind: string, entry: Document<ValueMap>, type: ParameterType): void {
  const { value, at } = field(entry, kind);
  const description = toText(entry.value.get("description") ?? "").trim();
  const constraint = CONSTRAINTS.get(kind);
  if (constraint) {
    if (!constraint.types.includes(type)) throw malformed(`It does not apply to a ${type} parameter.`);
    const rule = constraint.read(value, type);
    found.rules.push(description ? { ...rule, demand: description } : rule);
  } else if (typeof value === "string") {
    found.customConstraints.push({ name: value, at, ...(description && { description }) });
  } else {
    throw malformed("It must be a name, such as nova.flavor.");
  }
}
