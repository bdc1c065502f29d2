/** `value` × 10^`digits` as the nearest integer, ties to even. It works on the exact binary value, as Python does. */
export function scaleAndRound(value: bigint | number, digits: number): bigint {
  let [numerator, denominator] = toFraction(value < 0 ? -value : value);
  if (digits >= 0) numerator *= 10n ** BigInt(digits);
  else denominator *= 10n ** BigInt(-digits);
  const quotient = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  const roundsUp = twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n);
  return (quotient + (roundsUp ? 1n : 0n)) * (value < 0 ? -1n : 1n);
}

/** A number that is not negative, with `precision` digits after the point. */
export function toFixed(value: number, precision: number): string {
  const digits = String(scaleAndRound(value, precision)).padStart(precision + 1, "0");
  return precision === 0 ? digits : `${digits.slice(0, -precision)}.${digits.slice(-precision)}`;
}

/** The first `count` digits of a number that is not negative, and the power of ten of the first. */
export function significantDigits(value: number, count: number): { digits: string; exponent: number } {
  const exponent = Number(value.toExponential(30).split("e")[1]);
  const digits = String(scaleAndRound(value, count - 1 - exponent)).padStart(count, "0");
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

function toFraction(value: bigint | number): [bigint, bigint] {
  if (typeof value === "bigint") return [value, 1n];
  let [whole, denominator] = [value, 1n];
  for (; !Number.isInteger(whole); denominator *= 2n) whole *= 2;
  return [BigInt(whole), denominator];
}
