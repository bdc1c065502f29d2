import { LIMITS } from "../../../limits.ts";
import type { Bundle } from "../../../template/bundle.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import type { Expression, Scope } from "../../../template/expression.ts";
import { isList, isMap, kindOf, type Value, type ValueList, type ValueMap } from "../../../template/value.ts";

/** One behaviour of an intrinsic function. The version table gives it its name. */
export interface FunctionDefinition {
  /** Checks the argument as written, and gives what is to be evaluated of it. Throws TemplateError. */
  prepare?(argument: Expression): Expression;
  /** What the argument names, which must exist. */
  names?(argument: Expression): { readonly kind: NameKind; readonly name: Expression } | undefined;
  apply(argument: Value, scope: Scope, origin: Origin): Value;
}

export type NameKind = "parameter" | "resource" | "file";

/** The file that a call is written in. */
export interface Origin {
  readonly file: string;
  readonly files: Bundle["files"];
}

/** The items of a list that is written out, not computed. */
export function writtenItems(argument: Expression): readonly Expression[] | undefined {
  if (argument.kind === "list") return argument.items;
  if (argument.kind !== "literal" || !isList(argument.value)) return undefined;
  return argument.value.map((value) => ({ kind: "literal", value }));
}

/** The entries of a map that is written out, not computed. */
export function writtenEntries(argument: Expression): ReadonlyMap<string, Expression> | undefined {
  if (argument.kind === "map") return argument.entries;
  if (argument.kind !== "literal" || !isMap(argument.value)) return undefined;
  return new Map(Array.from(argument.value, ([key, value]) => [key, { kind: "literal", value }]));
}

export function invalidArgument(message: string): TemplateError {
  return new TemplateError("InvalidArgument", message);
}

/** Names the kind of a value and never the value, which may be a secret. */
export function wrongArgument(subject: string, expected: string, value: Value): TemplateError {
  return invalidArgument(`${subject} must be ${expected}, but it is ${kindOf(value)}.`);
}

export function expectString(value: Value | undefined, subject: string): string {
  if (typeof value !== "string") throw wrongArgument(subject, "a string", value ?? null);
  return value;
}

export function expectList(value: Value | undefined, subject: string): ValueList {
  if (!isList(value)) throw wrongArgument(subject, "a list", value ?? null);
  return value;
}

export function expectMap(value: Value | undefined, subject: string): ValueMap {
  if (!isMap(value)) throw wrongArgument(subject, "a map", value ?? null);
  return value;
}

export function joinWithinLimit(parts: readonly string[], delimiter: string): string {
  const length = parts.reduce((sum, part) => sum + part.length + delimiter.length, -delimiter.length);
  if (length <= LIMITS.textCharacters) return parts.join(delimiter);
  throw new TemplateError(
    "LimitExceeded",
    `The result is longer than the limit of ${LIMITS.textCharacters} characters.`,
  );
}
