import type { ParameterConstraint, ParameterDefinition, ParameterType } from "../../template/blueprint.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { EMPTY_MAP, isList, isTruthy, type Value, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, hint, wrongKind } from "../shape.ts";
import { CONSTRAINTS, malformed, type Rule, type WrittenConstraint } from "./constraints.ts";
import type { Context } from "./context.ts";
import { type Checked, checkValue, type Parameter, report } from "./parameter.ts";

interface Constraints {
  readonly rules: Rule[];
  readonly constraints: ParameterConstraint[];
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
  const { dialect } = version;
  checkKeys(body, version.parameterKeys, subject, problems, (key) => version.needed("parameterKeys", key));
  const read = (key: string): Value => body.value.get(dialect.spell(key)) ?? null;
  const tags = body.value.has("tags") ? field(body, "tags") : undefined;
  if (tags && !isList(tags.value)) wrongKind(`The tags of "${name}"`, "a list", tags, problems);
  const type = map && readType(subject, map, context);
  const fallback = override ?? field(body, dialect.spell("default"));
  let checked: Checked | undefined;
  const parameter: Parameter = {
    name,
    at: written.at,
    type: type ?? "string",
    label: toText(read("label") || name),
    description: toText(read("description") ?? ""),
    tags: isList(tags?.value) ? tags.value : [],
    default: fallback.value ?? undefined,
    hidden: dialect.isHidden(body.value),
    immutable: isTruthy(read("immutable")),
    ...readConstraints(name, type, body, context),
    faulty: type === undefined,
    checkedDefault: () => (checked ??= checkValue(parameter, fallback.value, { role: "default", at: fallback.at })),
  };
  // Heat holds a default to the constraints even when a value is given, and a list's default to its type.
  if (fallback.value !== null && (parameter.rules.length > 0 || type === "list"))
    report(parameter.checkedDefault(), written.at, problems);
  return parameter;
}

function readType(
  subject: string,
  body: Document<ValueMap>,
  { problems, version }: Context,
): ParameterType | undefined {
  const { parameterTypes, spell } = version.dialect;
  const { value, at } = field(body, spell("type"));
  const type = parameterTypes.get(toText(value));
  if (type) return type;
  const names = [...parameterTypes.keys()];
  const advice = hint(value, names, problems) || ` Use one of: ${names.join(", ")}.`;
  if (value === null) problems.error("MissingKey", `${subject} has no ${spell("type")}.${advice}`, at);
  else problems.error("UnknownParameterType", `${subject} cannot have the type "${toText(value)}".${advice}`, at);
  return undefined;
}

function readConstraints(
  name: string,
  type: ParameterType | undefined,
  body: Document<ValueMap>,
  context: Context,
): Constraints {
  const found: Constraints = { rules: [], constraints: [], customConstraints: [] };
  if (!type) return found;
  for (const written of context.version.dialect.constraintsOf(name, body, context)) {
    try {
      addConstraint(found, written, type);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const message = `The ${written.name} constraint of the parameter "${name}" is invalid. ${error.message}`;
      const code = error.code === "LimitExceeded" ? error.code : "InvalidConstraint";
      context.problems.error(code, message, written.argument.at);
    }
  }
  return found;
}

function addConstraint(found: Constraints, written: WrittenConstraint, type: ParameterType): void {
  const { value, at } = written.argument;
  const description = toText(written.description ?? "");
  const demand = description.trim();
  const constraint = CONSTRAINTS.get(written.kind);
  if (constraint) {
    if (!constraint.types.includes(type)) throw malformed(`It does not apply to a ${type} parameter.`);
    const rule = constraint.read(value, type);
    found.rules.push(demand ? { ...rule, demand } : rule);
    found.constraints.push({ terms: rule.terms, description });
  } else if (typeof value === "string") {
    found.customConstraints.push({ name: value, at, ...(demand && { description: demand }) });
    found.constraints.push({ terms: { CustomConstraint: value }, description });
  } else {
    throw malformed("It must be a name, such as nova.flavor.");
  }
}
