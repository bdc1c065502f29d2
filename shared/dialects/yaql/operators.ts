import { compareText } from "../../template/text.ts";
import { joinText, reserveItems, reserveText, scan, spend } from "./budget.ts";
import {
  type Collection,
  type Datum,
  DatumSet,
  Dict,
  describe,
  equal,
  isCollection,
  isList,
  isNumber,
  isPythonList,
  isTruthy,
  pythonList,
} from "./datum.ts";
import { Mismatch } from "./errors.ts";
import { calculate } from "./python/arithmetic.ts";
import { Regex } from "./regex.ts";
import { chain, includes, lazy, metered } from "./sequences.ts";
import { asInteger } from "./signature.ts";
import { DateTime, Timespan } from "./time.ts";

/** Gives undefined for operands that it does not take. */
type Operator = (a: Datum, b: Datum) => Datum | undefined;

const BINARY: Readonly<Record<string, Operator>> = {
  "+": add,
  "-": subtract,
  "*": (a, b) => (isNumber(a) && isNumber(b) ? calculate("*", a, b) : (scale(a, b) ?? scale(b, a))),
  "/": divide,
  mod: (a, b) => (isNumber(a) && isNumber(b) ? calculate("mod", a, b) : undefined),
  "=": equal,
  "!=": (a, b) => !equal(a, b),
  "<": ordering((order) => order < 0),
  "<=": ordering((order) => order <= 0),
  ">": ordering((order) => order > 0),
  ">=": ordering((order) => order >= 0),
  in(a, b) {
    if (typeof a === "string" && typeof b === "string") return scan(b).includes(a);
    return isCollection(b) ? includes(b, a) : undefined;
  },
  "=~": matching(true),
  "!~": matching(false),
};

/** `user` is the function on whose behalf the operator is applied. */
export function applyBinary(operator: string, a: Datum, b: Datum, user?: string): Datum {
  const result = BINARY[operator]?.(a, b);
  if (result !== undefined) return result;
  const subject = user ? `${user}() needs the operator "${operator}", which` : `The operator "${operator}"`;
  throw new Mismatch(`${subject} cannot take ${describe(a)} and ${describe(b)}.`);
}

export function applyUnary(operator: string, operand: Datum): Datum {
  if (operator === "not") return !isTruthy(operand);
  if (isNumber(operand)) return operator === "-" ? -operand : operand;
  if (operand instanceof Timespan) return operator === "-" ? new Timespan(-operand.microseconds) : operand;
  throw new Mismatch(`The sign "${operator}" cannot take ${describe(operand)}.`);
}

export function compare(a: Datum, b: Datum, user: string): number {
  const result = order(a, b);
  if (result === undefined) throw new Mismatch(`${user}() cannot compare ${describe(a)} with ${describe(b)}.`);
  return result;
}

export function difference(a: DatumSet, b: DatumSet): DatumSet {
  return new DatumSet([...a].filter((member) => !b.has(member)));
}

function add(a: Datum, b: Datum): Datum | undefined {
  if (isNumber(a) && isNumber(b)) return calculate("+", a, b);
  if (typeof a === "string" && typeof b === "string") return joinText([a, b]);
  if (a instanceof Dict && b instanceof Dict) return new Dict([...a, ...b]);
  if (isCollection(a) && isCollection(b)) return concatenate(a, b);
  if (a instanceof Timespan && b instanceof DateTime) return b.plus(a.microseconds);
  return (a instanceof DateTime || a instanceof Timespan) && b instanceof Timespan ? a.plus(b.microseconds) : undefined;
}

function concatenate(a: Collection, b: Collection): Collection {
  if (isList(a) && isList(b) && !isPythonList(a) && !isPythonList(b)) {
    reserveItems(a.length + b.length);
    return a.concat(b);
  }
  if (a instanceof DatumSet && b instanceof DatumSet && !a.isView && !b.isView) return new DatumSet([...a, ...b]);
  return lazy(chain([metered(a), metered(b)]));
}

function subtract(a: Datum, b: Datum): Datum | undefined {
  if (isNumber(a) && isNumber(b)) return calculate("-", a, b);
  if (a instanceof DatumSet && b instanceof DatumSet) return difference(a, b);
  if (a instanceof DateTime && b instanceof DateTime) return new Timespan(a.instant - b.instant);
  return (a instanceof DateTime || a instanceof Timespan) && b instanceof Timespan
    ? a.plus(-b.microseconds)
    : undefined;
}

function scale(subject: Datum, factor: Datum): Datum | undefined {
  if (subject instanceof Timespan && isNumber(factor))
    return Timespan.near(calculate("*", subject.microseconds, factor));
  if (asInteger(factor) === undefined || !(typeof subject === "string" || isList(subject))) return undefined;
  const times = subject.length === 0 ? 0 : Math.max(0, Number(factor));
  if (typeof subject === "string") {
    reserveText(subject.length * times);
    return subject.repeat(times);
  }
  spend(subject.length * times);
  const items = Array.from({ length: subject.length * times }, (_, index) => subject[index % subject.length] ?? null);
  return isPythonList(subject) ? pythonList(items) : items;
}

function divide(a: Datum, b: Datum): Datum | undefined {
  if (isNumber(a) && isNumber(b)) return calculate("/", a, b);
  if (!(a instanceof Timespan)) return undefined;
  if (b instanceof Timespan) return calculate("/", Number(a.microseconds), b.microseconds);
  return isNumber(b) ? Timespan.near(calculate("/", Number(a.microseconds), b)) : undefined;
}

function ordering(holds: (order: number) => boolean): Operator {
  return (a, b) => {
    const result = order(a, b);
    return result === undefined ? undefined : holds(result);
  };
}

/** NaN where neither comes first and they are not equal, as with two sets that only overlap. */
function order(a: Datum, b: Datum): number | undefined {
  if (a === null || b === null) return Number(a !== null) - Number(b !== null);
  if (isNumber(a) && isNumber(b)) return a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
  if (typeof a === "string" && typeof b === "string") return compareText(scan(a), b);
  if (a instanceof DateTime && b instanceof DateTime) return order(a.instant, b.instant);
  if (a instanceof Timespan && b instanceof Timespan) return order(a.microseconds, b.microseconds);
  if (!(a instanceof DatumSet && b instanceof DatumSet)) return undefined;
  return (a.size < b.size ? difference(a, b) : difference(b, a)).size === 0 ? a.size - b.size : NaN;
}

function matching(wanted: boolean): Operator {
  return (text, pattern) => {
    if (typeof text !== "string") return undefined;
    const regex = typeof pattern === "string" ? new Regex(pattern) : pattern;
    return regex instanceof Regex ? regex.test(scan(text)) === wanted : undefined;
  };
}
