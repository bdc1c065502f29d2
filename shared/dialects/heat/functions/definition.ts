import type { Bundle } from "../../../template/bundle.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import type { Expression, Scope } from "../../../template/expression.ts";
import { parsePythonNumber } from "../../../template/text.ts";
import { isUnknown } from "../../../template/unknown.ts";
import { isList, isMap, kindOf, type Value, type ValueList, type ValueMap } from "../../../template/value.ts";

/** One behaviour of an intrinsic function. The version table gives it its name. */
export interface FunctionDefinition {
  /** One sentence, for the API's list of functions. */
  readonly description: string;
  /** An item or entry of the argument itself becomes null where `if` would make it vanish. */
  readonly hasFixedParts?: boolean;
  /** Checks the argument as written, and gives what is to be evaluated of it. Throws TemplateError. */
  prepare?(argument: Expression): Expression;
  /** What the argument names, which must exist. */
  names?(argument: Expression): { readonly kind: NameKind; readonly name: Expression } | undefined;
  /** `written` is what `prepare` gave, before it was evaluated. */
  apply(argument: Value, scope: Scope, origin: Origin, written: Expression): Value;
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

/** A list written out with one item for each name, as a map by those names. */
export function namedItems(argument: Expression, ...names: string[]): Expression {
  const items = writtenItems(argument);
  if (items?.length !== names.length) throw invalidArgument(`Write the argument as [${names.join(", ")}].`);
  return { kind: "map", entries: new Map(items.map((item, index) => [names[index] ?? "", item])) };
}

/** One entry of an argument that `prepare` made a map. */
export function field(argument: Value, name: string): Value {
  return expectMap(argument, "The argument").get(name) ?? null;
}

/** Refuses an argument that is neither a call nor a list, of `count` items if that is given. */
export function listOrCall(argument: Expression, form: string, count?: number): Expression {
  const items = writtenItems(argument);
  if (items ? items.length === (count ?? items.length) : isComputed(argument)) return argument;
  throw invalidArgument(`Write the argument as ${form}.`);
}

/** A call, or the unknown that stands in for a faulty one. */
export function isComputed(argument: Expression): boolean {
  return argument.kind === "literal" ? isUnknown(argument.value) : argument.kind !== "list" && argument.kind !== "map";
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

/** Python's `int()`. Undefined where that fails. */
export function toInteger(value: Value): bigint | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;
  if (typeof value === "boolean") return BigInt(value);
  const number = typeof value === "string" ? parsePythonNumber(value) : value;
  return typeof number === "bigint" ? number : undefined;
}
