import type { ParameterType } from "../../template/blueprint.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { Pattern } from "../../template/pattern.ts";
import { textLength, toJsonText, toText } from "../../template/text.ts";
import { equals, isList, isMap, kindOf, type Value } from "../../template/value.ts";
import { asNumber, convert } from "./conversion.ts";

/** A constraint as either dialect writes it. */
export interface WrittenConstraint {
  /** A key of `CONSTRAINTS`, or `CUSTOM_CONSTRAINT`. */
  readonly kind: string;
  /** As the author spelt it. */
  readonly name: string;
  readonly argument: Document;
  readonly description: Value;
}

export const CUSTOM_CONSTRAINT = "custom_constraint";

export interface Rule {
  /** As the API shows them. */
  readonly terms: Readonly<Record<string, Value | undefined>>;
  /** A sentence that says what is allowed. */
  readonly demand: string;
  /** Given a value of the parameter's type, with no unknown in it. */
  holds(value: Value): boolean;
}

interface ConstraintKind {
  readonly types: readonly ParameterType[];
  /** Throws TemplateError if the constraint is malformed. */
  read(argument: Value, type: ParameterType): Rule;
}

/** An entry that names several kinds is the first of them, in this order. */
export const CONSTRAINTS: ReadonlyMap<string, ConstraintKind> = new Map<string, ConstraintKind>([
  ["modulo", { types: ["number"], read: modulo }],
  ["range", { types: ["number"], read: range }],
  ["length", { types: ["string", "list", "json"], read: length }],
  ["allowed_values", { types: ["string", "number", "boolean", "list"], read: allowedValues }],
  ["allowed_pattern", { types: ["string"], read: allowedPattern }],
]);

type Numeric = bigint | number;

function range(argument: Value): Rule {
  const limits = readNumbers(argument, ["min", "max"]);
  const { phrase, includes } = bounds(limits);
  return {
    terms: { MinValue: limits[0], MaxValue: limits[1] },
    demand: `It must be ${phrase}.`,
    holds: (value) => includes(numeric(value)),
  };
}

function length(argument: Value): Rule {
  const limits = readNumbers(argument, ["min", "max"]);
  if (limits.some((limit) => typeof limit === "number")) throw malformed("min and max must be integers.");
  const { phrase, includes } = bounds(limits);
  return {
    terms: { MinLength: limits[0], MaxLength: limits[1] },
    demand: `Its length must be ${phrase}.`,
    holds(value) {
      if (typeof value === "string") return includes(textLength(value));
      return isMap(value) ? includes(value.size) : isList(value) && includes(value.length);
    },
  };
}

function modulo(argument: Value): Rule {
  const [step, offset] = readNumbers(argument, ["step", "offset"]).map(whole);
  if (step === undefined || offset === undefined) throw malformed("It needs a step and an offset, both whole numbers.");
  if (step === 0n) throw malformed("The step cannot be 0.");
  if (offset * offset >= step * step) throw malformed("The offset must be nearer to 0 than the step.");
  if (step * offset < 0n) throw malformed("The step and the offset must have the same sign.");
  return {
    terms: { Step: step, Offset: offset },
    demand: `It must be a multiple of ${step} with an offset of ${offset}.`,
    holds(value) {
      const number = whole(numeric(value));
      return number !== undefined && (number - offset) % step === 0n;
    },
  };
}

function allowedValues(argument: Value, type: ParameterType): Rule {
  if (!isList(argument)) throw malformed(`It must be a list, but it is ${kindOf(argument)}.`);
  const allowed = type === "list" ? argument : argument.map((value) => convert(value, type));
  const texts = new Set(allowed.filter((value) => typeof value === "string"));
  const isAllowed = (value: Value): boolean =>
    typeof value === "string" ? texts.has(value) : allowed.some((one) => equals(one, value));
  return {
    terms: { AllowedValues: argument },
    demand: `The allowed values are ${argument.map(toJsonText).join(", ")}.`,
    holds: (value) => (isList(value) ? value.every(isAllowed) : isAllowed(value)),
  };
}

function allowedPattern(argument: Value): Rule {
  if (typeof argument !== "string") throw malformed(`It must be a string, but it is ${kindOf(argument)}.`);
  const pattern = new Pattern(argument);
  return {
    terms: { AllowedPattern: argument },
    demand: `It must match the pattern ${argument}`,
    holds: (value) => pattern.matchStart(toText(value)) === value,
  };
}

function bounds([min, max]: readonly (Numeric | undefined)[]): { phrase: string; includes(value: Numeric): boolean } {
  const parts = [min !== undefined && `at least ${toText(min)}`, max !== undefined && `at most ${toText(max)}`];
  if (!parts.some(Boolean)) throw malformed("It needs a min, a max or both.");
  return {
    phrase: parts.filter(Boolean).join(" and "),
    includes: (value) => !(value < (min ?? -Infinity) || value > (max ?? Infinity)),
  };
}

function readNumbers(argument: Value, keys: readonly string[]): (Numeric | undefined)[] {
  if (!isMap(argument)) throw malformed(`It must be a map with ${keys.join(" and ")}, but it is ${kindOf(argument)}.`);
  const stray = [...argument.keys()].find((key) => !keys.includes(key));
  if (stray !== undefined) throw malformed(`It takes ${keys.join(" and ")}, not "${stray}".`);
  return keys.map((key) => {
    const value = argument.get(key) ?? null;
    if (value === null) return undefined;
    if (asNumber(value) === undefined) throw malformed(`${key} must be a number.`);
    return numeric(value);
  });
}

function numeric(value: Value): Numeric {
  const number = asNumber(value) ?? NaN;
  return typeof number === "boolean" ? BigInt(number) : number;
}

function whole(number: Numeric | undefined): bigint | undefined {
  if (typeof number !== "number") return number;
  return Number.isInteger(number) ? BigInt(number) : undefined;
}

export function malformed(reason: string): TemplateError {
  return new TemplateError("InvalidConstraint", reason);
}
