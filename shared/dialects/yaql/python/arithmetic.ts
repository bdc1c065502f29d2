import { LIMITS } from "../../../limits.ts";
import { boundedInteger, reserveBits, spend } from "../budget.ts";
import { failure } from "../errors.ts";
import { scaleAndRound } from "./decimal.ts";

export type Numeric = bigint | number;

const ON_INTEGERS = {
  "+": (a: bigint, b: bigint) => a + b,
  "-": (a: bigint, b: bigint) => a - b,
  "*": (a: bigint, b: bigint) => a * b,
  "/": floorDivide,
  mod: floorModulo,
};

const ON_FLOATS: Record<keyof typeof ON_INTEGERS, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  mod(a, b) {
    const rest = a % b;
    if (rest === 0) return b < 0 ? -0 : 0;
    return rest < 0 === b < 0 ? rest : rest + b;
  },
};

export function calculate(operator: keyof typeof ON_INTEGERS, a: Numeric, b: Numeric): Numeric {
  if ((operator === "/" || operator === "mod") && Number(b) === 0) {
    throw failure(`The operator "${operator}" cannot divide by zero.`);
  }
  if (typeof a === "bigint" && typeof b === "bigint") return boundedInteger(ON_INTEGERS[operator](a, b));
  return ON_FLOATS[operator](toFloat(a), toFloat(b));
}

export function floorModulo(a: bigint, b: bigint): bigint {
  return ((a % b) + b) % b;
}

export function floorDivide(a: bigint, b: bigint): bigint {
  return (a - floorModulo(a, b)) / b;
}

export function toFloat(value: Numeric): number {
  const float = Number(value);
  if (typeof value === "bigint" && !Number.isFinite(float)) throw failure("An integer is too large to be a float.");
  return float;
}

export function round(value: Numeric, digits: number): Numeric {
  // No number has digits beyond these places.
  const places = Math.max(-LIMITS.integerDigits - 1, Math.min(digits, 400));
  if (typeof value === "bigint") {
    return places >= 0 ? value : boundedInteger(scaleAndRound(value, places) * 10n ** BigInt(-places));
  }
  if (!Number.isFinite(value) || value === 0) return value;
  return Math.sign(value) * Number(`${scaleAndRound(Math.abs(value), places)}e${-places}`);
}

export function power(base: Numeric, exponent: Numeric): Numeric {
  if (typeof base === "bigint" && typeof exponent === "bigint" && exponent >= 0n) {
    if (base >= -1n && base <= 1n) return exponent === 0n ? 1n : base ** (2n - (exponent % 2n));
    reserveBits((bitLength(base) - 1) * Number(exponent));
    return boundedInteger(base ** exponent);
  }
  const [x, y] = [toFloat(base), toFloat(exponent)];
  const result = x === 1 ? 1 : x ** y;
  if (Number.isFinite(result) || !Number.isFinite(x) || !Number.isFinite(y)) return result;
  throw failure("pow() has no finite, real result for these arguments.");
}

export function modularPower(base: bigint, exponent: bigint, modulus: bigint): bigint {
  if (modulus === 0n) throw failure("pow() cannot take a modulus of zero.");
  spend(bitLength(exponent) * Math.ceil(bitLength(modulus) / 64));
  let factor = exponent < 0n ? inverse(base, modulus < 0n ? -modulus : modulus) : base;
  let result = 1n;
  for (let left = exponent < 0n ? -exponent : exponent; left > 0n; left >>= 1n) {
    if (left & 1n) result = (result * factor) % modulus;
    factor = (factor * factor) % modulus;
  }
  return floorModulo(result, modulus);
}

export function bitLength(value: bigint): number {
  return (value < 0n ? -value : value).toString(2).length;
}

/** By the extended algorithm of Euclid. */
function inverse(value: bigint, modulus: bigint): bigint {
  let [a, b, x, y] = [floorModulo(value, modulus), modulus, 1n, 0n];
  while (b !== 0n) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
  if (a !== 1n) throw failure("pow() cannot invert this base for this modulus.");
  return x;
}
