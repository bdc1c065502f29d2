import type { ParameterDefinition } from "../template/blueprint.ts";
import { didYouMean, type Problems, TemplateError } from "../template/diagnostics.ts";
import { FORMATS } from "../template/formats.ts";
import { toText } from "../template/text.ts";
import { isUnknown } from "../template/unknown.ts";
import { isList, type Value } from "../template/value.ts";
import { CLOUD_CONSTRAINTS } from "./ec2/index.ts";
import type { Lookup } from "./lookup.ts";

export interface ConstraintCheck {
  readonly parameter: ParameterDefinition;
  readonly value: Value;
  readonly secret: boolean;
  ask(lookup: Lookup, argument: string): Promise<unknown>;
}

/** Checks a parameter against the constraints that it asks for by name. A list is checked item by item. */
export async function checkCustomConstraints(check: ConstraintCheck, problems: Problems): Promise<void> {
  const { parameter, value } = check;
  const texts = (isList(value) ? value : [value]).filter((item) => !isUnknown(item)).map(toText);
  for (const { name, description, at } of parameter.customConstraints) {
    const subject = `Parameter "${parameter.name}"`;
    if (!FORMATS.has(name) && !CLOUD_CONSTRAINTS.has(name)) {
      const hint = didYouMean(name, [...FORMATS.keys(), ...CLOUD_CONSTRAINTS.keys()]);
      problems.error(
        "UnknownConstraint",
        `${subject} has the custom constraint "${name}", which does not exist.${hint}`,
        at,
      );
      continue;
    }
    for (const text of texts) {
      const why = await violation(check, name, text);
      if (why)
        problems.error(
          "InvalidParameter",
          `${subject} breaks its ${name} constraint. ${description ?? ""}${description ? " " : ""}${why}`,
          at,
        );
    }
  }
}

async function violation({ ask, secret }: ConstraintCheck, name: string, text: string): Promise<string | undefined> {
  const lookup = CLOUD_CONSTRAINTS.get(name);
  if (!lookup) return FORMATS.get(name)?.(text);
  // An empty value is how templates make such a parameter optional.
  if (text === "") return undefined;
  try {
    await ask(lookup, text);
    return undefined;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return secret ? "Its value is hidden, and names nothing in this account or its profile." : error.message;
  }
}
