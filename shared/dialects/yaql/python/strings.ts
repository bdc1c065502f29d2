import { textLength } from "../../../template/text.ts";
import { joinText, spend } from "../budget.ts";

const SURROGATE = /[\ud800-\udfff]/;
const SPACES = String.raw`\t-\r\x1c-\x1f\x85\p{Z}`;
const SPACE = new RegExp(`[${SPACES}]`, "u");
const WORD = new RegExp(`[^${SPACES}]+`, "gu");

export function characters(text: string): string[] {
  spend(text.length);
  return Array.from(text);
}

export function length(text: string): number {
  return SURROGATE.test(text) ? textLength(text) : text.length;
}

/** `text[start:end]`, in code points. */
export function slice(text: string, start: number, end?: number): string {
  return SURROGATE.test(text) ? characters(text).slice(start, end).join("") : text.slice(start, end);
}

/** `find` and `rfind`. */
export function find(text: string, part: string, start: number, end: number, side: "first" | "last"): number {
  const size = length(text);
  const from = start < 0 ? Math.max(0, start + size) : start;
  const to = end < 0 ? Math.max(0, end + size) : Math.min(end, size);
  if (from > to) return -1;
  const window = slice(text, from, to);
  const at = side === "first" ? window.indexOf(part) : window.lastIndexOf(part);
  return at < 0 ? -1 : from + length(window.slice(0, at));
}

/** `strip`, `lstrip` and `rstrip`. Null stands for white space. */
export function strip(text: string, chars: string | null, side: "left" | "right" | "both"): string {
  const isStripped = (character = ""): boolean => (chars === null ? SPACE.test(character) : chars.includes(character));
  const points = SURROGATE.test(text) ? characters(text) : text;
  let [start, end] = [0, points.length];
  while (side !== "right" && start < end && isStripped(points[start])) start++;
  while (side !== "left" && start < end && isStripped(points[end - 1])) end--;
  return slice(text, start, end);
}

/** A negative limit means none. Null stands for runs of white space. */
export function split(text: string, separator: string | null, limit: number): string[] {
  const parts: string[] = [];
  if (separator === null) {
    for (const { 0: word, index } of text.matchAll(WORD)) {
      spend();
      if (parts.length === limit) return [...parts, text.slice(index)];
      parts.push(word);
    }
    return parts;
  }
  let start = 0;
  for (let at = text.indexOf(separator); at >= 0 && parts.length !== limit; at = text.indexOf(separator, start)) {
    spend();
    parts.push(text.slice(start, at));
    start = at + separator.length;
  }
  return [...parts, text.slice(start)];
}

export function rightSplit(text: string, separator: string | null, limit: number): string[] {
  return split(reverse(text), separator === null ? null : reverse(separator), limit)
    .map(reverse)
    .reverse();
}

export function replace(text: string, old: string, replacement: string, limit: number): string {
  if (old !== "") return joinText(split(text, old, limit), replacement);
  const parts = ["", ...characters(text), ""];
  return (
    joinText(limit < 0 ? parts : parts.slice(0, limit + 1), replacement) +
    (limit < 0 ? "" : parts.slice(limit + 1).join(""))
  );
}

function reverse(text: string): string {
  return characters(text).reverse().join("");
}
