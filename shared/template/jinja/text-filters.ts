import { LIMITS } from "../../limits.ts";
import { TemplateError } from "../diagnostics.ts";
import { parsePythonNumber, textLength, toText } from "../text.ts";
import type { Value } from "../value.ts";

export function refuseLong(characters: number): void {
  if (characters <= LIMITS.jinjaCharacters) return;
  const limit = `the limit of ${LIMITS.jinjaCharacters} characters`;
  throw new TemplateError("LimitExceeded", `A filter gives more than ${limit}.`);
}

export function center(text: string, width: number): string {
  refuseLong(width);
  const margin = Math.max(0, width - textLength(text));
  const left = Math.floor(margin / 2) + (margin & width & 1);
  return " ".repeat(left) + text + " ".repeat(margin - left);
}

/** A negative count replaces all. */
export function replace(text: string, old: string, fresh: string, count: number): string {
  let [left, length] = [count, text.length];
  return text.replaceAll(old, () => {
    if (left === 0) return old;
    left--;
    length += fresh.length - old.length;
    refuseLong(length);
    return fresh;
  });
}

export function indent(text: string, width: Value, first: boolean, blank: boolean): string {
  const lines = text.split("\n");
  refuseLong(lines.length * (typeof width === "string" ? width.length : Number(width)));
  const margin = typeof width === "string" ? width : " ".repeat(Math.max(0, Number(width)));
  return lines.map((line, index) => ((index === 0 ? first : blank || line) ? margin + line : line)).join("\n");
}

export function truncate(text: string, length: number, splitsWords: boolean, end: string, leeway: number): string {
  if (textLength(text) <= length + leeway) return text;
  const kept = [...text].slice(0, length - end.length).join("");
  const space = splitsWords ? -1 : kept.lastIndexOf(" ");
  return (space < 0 ? kept : kept.slice(0, space)) + end;
}

/** Undefined for what is no number. */
export function toInteger(value: Value, base: number): bigint | undefined {
  if (typeof value === "object") return undefined;
  const isDecimal = base === 10 || typeof value !== "string";
  const number = isDecimal
    ? parsePythonNumber(toText(typeof value === "boolean" ? BigInt(value) : value))
    : Number.parseInt(value, base);
  if (typeof number !== "number") return number;
  return Number.isFinite(number) ? BigInt(Math.trunc(number)) : undefined;
}
