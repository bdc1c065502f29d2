import { randomBytes } from "node:crypto";
import { parsePythonNumber } from "../../../template/text.ts";
import { boundedInteger, reserveBits, scan } from "../budget.ts";
import { type Datum, describe, isNumber } from "../datum.ts";
import { failure } from "../errors.ts";
import { compare } from "../operators.ts";
import { bitLength, modularPower, power, round, toFloat } from "../python/arithmetic.ts";
import {
  ANY,
  BOOLEAN,
  eager,
  type Family,
  func,
  INDEX,
  INTEGER,
  NUMBER,
  nullable,
  type Overload,
  optional,
} from "../signature.ts";

const SHIFT = { value: INTEGER, bitsNumber: INTEGER };
export const STRICT_INTEGER = eager("an integer", (datum) => (typeof datum === "bigint" ? datum : undefined));

export const NUMBERS: Family = {
  int: func({ value: ANY }, ({ value }) => {
    const number = read("int", value);
    if (typeof number === "bigint") return number;
    if (typeof value === "number" && Number.isFinite(value)) return BigInt(Math.trunc(value));
    throw failure(`int() was given ${describe(value)} that does not stand for an integer.`);
  }),
  float: func({ value: ANY }, ({ value }) => {
    const number = read("float", value);
    return typeof value === "string" && value.includes("-") && number === 0n ? -0 : toFloat(number);
  }),
  hex: func({ num: STRICT_INTEGER }, ({ num }) => scan(num.toString(16).replace(/^-?/, "$&0x"))),
  isInteger: func({ value: ANY }, ({ value }) => typeof value === "bigint"),
  isNumber: func({ value: ANY }, ({ value }) => isNumber(value)),
  abs: func({ op: NUMBER }, ({ op }) => (typeof op === "number" ? Math.abs(op) : op < 0n ? -op : op)),
  sign: func({ num: NUMBER }, ({ num }) => BigInt(num > 0) - BigInt(num < 0)),
  round: func({ number: NUMBER, ndigits: optional(INDEX, 0) }, ({ number, ndigits }) => round(number, ndigits)),
  pow: func({ a: NUMBER, b: NUMBER, c: optional(nullable(NUMBER), null) }, ({ a, b, c }) => {
    if (c === null) return power(a, b);
    if (typeof a === "bigint" && typeof b === "bigint" && typeof c === "bigint") return modularPower(a, b, c);
    throw failure("pow() takes a modulus only if all three arguments are integers.");
  }),
  min: func({ a: ANY, b: ANY }, ({ a, b }) => lesser(a, b)),
  max: func({ a: ANY, b: ANY }, ({ a, b }) => greater(a, b)),
  random: [
    func({}, () => Math.random()),
    func({ from: INTEGER, to: INTEGER }, ({ from, to }) => {
      if (to < from) throw failure('random() needs "from" to be no greater than "to".');
      // The spare bytes make the bias of the remainder negligible.
      const bytes = randomBytes(Math.ceil(bitLength(to - from) / 8) + 8);
      return from + (BigInt(`0x${bytes.toString("hex")}`) % (to - from + 1n));
    }),
  ],
  bitwiseAnd: bitwise((a, b) => a & b),
  bitwiseOr: bitwise((a, b) => a | b),
  bitwiseXor: bitwise((a, b) => a ^ b),
  bitwiseNot: func({ arg: INTEGER }, ({ arg }) => ~arg),
  shiftBitsLeft: func(SHIFT, ({ value, bitsNumber }) => {
    if (bitsNumber < 0n) throw failure("shiftBitsLeft() cannot take a negative count.");
    if (value !== 0n) reserveBits(Number(bitsNumber));
    return boundedInteger(value << bitsNumber);
  }),
  shiftBitsRight: func(SHIFT, ({ value, bitsNumber }) => {
    if (bitsNumber < 0n) throw failure("shiftBitsRight() cannot take a negative count.");
    return value >> bitsNumber;
  }),
};

export function lesser(a: Datum, b: Datum): Datum {
  return compare(b, a, "min") > 0 ? a : b;
}

export function greater(a: Datum, b: Datum): Datum {
  return compare(b, a, "max") > 0 ? b : a;
}

function read(name: string, value: Datum): bigint | number {
  if (isNumber(value)) return value;
  if (value === null || typeof value === "boolean") return BigInt(value ?? 0);
  const number = typeof value === "string" ? parsePythonNumber(scan(value)) : undefined;
  if (number === undefined) throw failure(`${name}() was given ${describe(value)} that does not stand for a number.`);
  return number;
}

/** Two booleans give a boolean. */
function bitwise(combine: (a: bigint, b: bigint) => bigint): Overload[] {
  return [
    func({ left: BOOLEAN, right: BOOLEAN }, ({ left, right }) => combine(BigInt(left), BigInt(right)) === 1n),
    func({ left: INTEGER, right: INTEGER }, ({ left, right }) => combine(left, right)),
  ];
}
