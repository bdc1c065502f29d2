import { LIMITS } from "../limits.ts";
import { tooManyDigits } from "./json.ts";
import { parsePythonNumber } from "./text.ts";
import type { Value } from "./value.ts";

const WORDS = new Map<string, Value>([
  ...spellings(["", "~", "null"], null),
  ...spellings(["yes", "true", "on"], true),
  ...spellings(["no", "false", "off"], false),
]);

const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

/** What PyYAML makes of a scalar without quotes. Dates stay strings, as in Heat. Undefined for `0x_` and the like. */
export function typePlainScalar(text: string, offset: number): Value | undefined {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (INTEGER.test(text)) return readInteger(text, offset);
  return FLOAT.test(text) ? readFloat(text) : text;
}

/** By the name after `!!`. Each gives undefined for a text that is not of its type. */
export const SCALAR_TAGS = new Map<string, (text: string, offset: number) => Value | undefined>([
  ["str", (text) => text],
  ["timestamp", (text) => text],
  ["null", () => null],
  ["bool", (text) => WORDS.get(text.toLowerCase()) ?? undefined],
  ["int", readInteger],
  ["float", readFloat],
]);

function spellings(words: readonly string[], value: Value): [string, Value][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);
}

function readInteger(text: string, offset: number): bigint | undefined {
  if (text.length > LIMITS.integerDigits) throw tooManyDigits(offset);
  const size = readNatural(text.replaceAll("_", "").replace(/^[-+]/, ""));
  return size !== undefined && text.startsWith("-") ? -size : size;
}

function readNatural(digits: string): bigint | undefined {
  if (/^(?:0b[01]+|0x[\da-fA-F]+)$/.test(digits)) return BigInt(digits);
  if (/^0[0-7]*$/.test(digits)) return BigInt(`0o${digits}`);
  if (!/^[1-9]\d*(?::\d+)*$/.test(digits)) return undefined;
  return digits.split(":").reduce((sum, part) => sum * 60n + BigInt(part), 0n);
}

function readFloat(text: string): number | undefined {
  const digits = text.replaceAll("_", "").replace(/^[-+]?(?:\.(?=inf|nan))?/i, "");
  let [size, base] = [0, 1];
  for (const part of digits.split(":").reverse()) {
    const number = /^\d+$/.test(part) ? Number(part) : parsePythonNumber(part);
    if (number === undefined) return undefined;
    size += Number(number) * base;
    base *= 60;
  }
  return text.startsWith("-") ? -size : size;
}
