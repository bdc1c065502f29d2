import { toRepr } from "../../template/text.ts";
import { reserveItems, spend } from "./budget.ts";
import { Context } from "./context.ts";
import { type Datum, Dict, describe, isCollection, isList, isTruthy } from "./datum.ts";
import { dispatch, given } from "./dispatch.ts";
import { failure, Mismatch } from "./errors.ts";
import { applyBinary, applyUnary } from "./operators.ts";
import type { Arguments, Node } from "./parser.ts";
import { lazy, map, metered } from "./sequences.ts";
import { type Argument, asInteger } from "./signature.ts";
import { DateTime, Timespan } from "./time.ts";

export function evaluate(node: Node, context: Context): Datum {
  spend();
  switch (node.kind) {
    case "constant":
      return node.value;
    case "word":
      return node.name;
    case "variable":
      return context.variable(node.name);
    case "unary":
      return applyUnary(node.operator, evaluate(node.operand, context));
    case "binary":
      return binary(node.operator, evaluate(node.left, context), node.right, context);
    case "list":
      return items(node.args, context);
    case "map":
      if (node.args.positional.length > 0) throw new Mismatch('Write each entry between "{" and "}" as key => value.');
      return new Dict(node.args.pairs.map(([key, value]) => [evaluate(key, context), evaluate(value, context)]));
    case "index":
      return index(evaluate(node.target, context), items(node.args, context), isLiteral(node.args.positional[0]));
    case "call":
      return call(node.name, [], node.args, context);
  }
}

function binary(operator: string, left: Datum, right: Node, context: Context): Datum {
  switch (operator) {
    case "and":
      return isTruthy(left) ? evaluate(right, context) : left;
    case "or":
      return isTruthy(left) ? left : evaluate(right, context);
    case "->":
      if (left instanceof Context) return evaluate(right, left);
      throw new Mismatch(`The operator "->" must follow let, with, def or unpack, but it follows ${describe(left)}.`);
    case "?.":
      return left === null ? null : binary(".", left, right, context);
    case ".":
      if (right.kind === "call") return call(right.name, [given(left)], right.args, context);
      if (right.kind === "word") return member(left, right.name, context);
      throw new Mismatch(`A name or a method must follow ".". For any other key, write value['key'].`);
    default:
      return applyBinary(operator, left, evaluate(right, context));
  }
}

function items({ positional, pairs }: Arguments, context: Context): Datum[] {
  if (pairs.length > 0) throw new Mismatch('"=>" cannot stand between "[" and "]". Write a map as {key => value}.');
  reserveItems(positional.length);
  return positional.map((node) => {
    if (!node) throw failure('An item is missing between "[" and "]".');
    return evaluate(node, context);
  });
}

function call(name: string, receiver: readonly Argument[], args: Arguments, context: Context): Datum {
  const positional = [...receiver, ...args.positional.map((node) => node && written(node, context))];
  const pairs = args.pairs.map(([key, value]) => ({
    keyword: key.kind === "word" ? key.name : undefined,
    key: written(key, context),
    value: written(value, context),
  }));
  return dispatch({ name, form: receiver.length > 0 ? "method" : "function", positional, pairs }, context);
}

function written(node: Node, context: Context): Argument {
  let result: Datum | undefined;
  return {
    value() {
      if (result === undefined) result = evaluate(node, context);
      return result;
    },
    valueIn: (inner) => evaluate(node, inner),
    isLiteral: isLiteral(node),
  };
}

function isLiteral(node: Node | undefined): boolean {
  return node?.kind === "constant" || node?.kind === "word";
}

function member(target: Datum, name: string, context: Context): Datum {
  if (target instanceof Dict) return lookUp(target, name, true);
  if (isCollection(target)) return lazy(map(metered(target), (item) => member(item, name, context)));
  if (target instanceof DateTime || target instanceof Timespan) {
    return dispatch({ name, form: "property", positional: [given(target)], pairs: [] }, context);
  }
  const advice = target === null ? ` Write ?.${name} to get null instead.` : "";
  throw failure(`The key "${name}" cannot be read from ${describe(target)}.${advice}`);
}

function index(target: Datum, args: readonly Datum[], isWritten: boolean): Datum {
  const [key = null, fallback] = args;
  if (target instanceof Dict && args.length === 1) return lookUp(target, key, isWritten);
  if (target instanceof Dict && fallback !== undefined && args.length === 2) {
    const value = target.get(key);
    return value === undefined ? fallback : value;
  }
  if (!isList(target) || args.length !== 1 || asInteger(key) === undefined) {
    const kinds = args.map(describe).join(" and ") || "nothing";
    throw new Mismatch(`The operator "[]" cannot index ${describe(target)} with ${kinds}.`);
  }
  const item = target.at(Number(key));
  if (item === undefined) throw new Mismatch(`The index in "[]" is outside a list of length ${target.length}.`);
  return item;
}

/** A key that is computed, and not written in the expression, may be a secret. */
function lookUp(dict: Dict, key: Datum, isWritten: boolean): Datum {
  const value = dict.get(key);
  if (value !== undefined) return value;
  const quoted = typeof key === "string" ? `"${key}"` : typeof key === "object" ? "null" : toRepr(key);
  const name = isWritten ? quoted : `equal to the one computed, ${describe(key)}`;
  throw failure(`The map has no key ${name.slice(0, 200)}. Use get(key, default) if it may be missing.`);
}
