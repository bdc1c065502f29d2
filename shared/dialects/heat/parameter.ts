import type { ParameterDefinition } from "../../template/blueprint.ts";
import { type Problems, type Site, TemplateError } from "../../template/diagnostics.ts";
import { toJsonText } from "../../template/text.ts";
import { holdsUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Value } from "../../template/value.ts";
import type { Rule } from "./constraints.ts";
import { convert } from "./conversion.ts";

export interface Parameter extends ParameterDefinition {
  readonly rules: readonly Rule[];
  /** Its declaration is faulty, which has been reported. Its value is unknown. */
  readonly faulty: boolean;
  /** The default, converted and checked. The work is done once. */
  checkedDefault(): Checked;
}

export interface Checked {
  /** Unknown if there is a fault. */
  readonly value: Value;
  readonly faults: readonly TemplateError[];
}

const LONGEST_QUOTE = 80;

/** Converts a value to its parameter's type and checks it against every rule. */
export function checkValue(
  parameter: Pick<Parameter, "name" | "type" | "hidden" | "rules">,
  given: Value,
  { role, at, isSecret = false }: { role: "value" | "default"; at: Site; isSecret?: boolean },
): Checked {
  const fault = (code: string, reason: string): TemplateError => {
    const text = parameter.hidden || isSecret || holdsUnknown(given) ? "" : toJsonText(given);
    const quote = text !== "" && text.length <= LONGEST_QUOTE ? ` ${text}` : "";
    return new TemplateError(
      code,
      `The ${role}${quote} of the parameter "${parameter.name}" is invalid. ${reason}`,
      at,
    );
  };
  try {
    const value = convert(given, parameter.type);
    const broken = holdsUnknown(value) ? [] : parameter.rules.filter((rule) => !rule.holds(value));
    const faults = broken.map((rule) => fault("ConstraintViolated", rule.demand));
    return { value: faults.length > 0 ? UNKNOWN : value, faults };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const code = error.code === "LimitExceeded" ? error.code : "InvalidParameter";
    return { value: UNKNOWN, faults: [fault(code, error.message)] };
  }
}

export function report({ value, faults }: Checked, at: Site, problems: Problems): Value {
  for (const fault of faults) problems.error(fault.code, fault.message, fault.at ?? at);
  return value;
}
