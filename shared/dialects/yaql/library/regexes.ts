import { joinText, scan, spend } from "../budget.ts";
import type { Context } from "../context.ts";
import { type Datum, Dict, describe, pythonList } from "../datum.ts";
import { failure } from "../errors.ts";
import { length } from "../python/strings.ts";
import { Regex } from "../regex.ts";
import { lazy } from "../sequences.ts";
import {
  ANY,
  type Argument,
  type Family,
  FLAG,
  func,
  INDEX,
  instance,
  method,
  optional,
  STRING,
  UNEVALUATED,
} from "../signature.ts";

const REGEX = instance("a regex", Regex);
const ALL = optional(INDEX, 0);
const WITH_SELECTOR = { regexp: REGEX, string: STRING, selector: optional(UNEVALUATED) };
/** The methods that a regex and a string both have. */
const EITHER_WAY = [
  { regexp: REGEX, string: STRING },
  { string: STRING, regexp: REGEX },
];
const REFERENCE = /\\(?:g<(?<name>[^>]*)>|(?<octal>0[0-7]{0,2}|[1-3][0-7]{2})|(?<number>\d\d?)|(?<other>.?))/gs;
const CONTROLS = new Map(
  Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\\": "\\" }),
);

export const REGEXES: Family = {
  regex: func(
    { pattern: STRING, ignoreCase: FLAG, multiLine: FLAG, dotAll: FLAG },
    ({ pattern, ignoreCase, multiLine, dotAll }) => {
      const flags = `${ignoreCase ? "i" : ""}${multiLine ? "m" : ""}${dotAll ? "s" : ""}`;
      return new Regex(flags ? `(?${flags})${pattern}` : pattern);
    },
  ),
  isRegex: func({ value: ANY }, ({ value }) => value instanceof Regex),
  escapeRegex: func({ string: STRING }, ({ string }) => string.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&")),
  matches: [
    method({ regexp: REGEX, string: STRING }, ({ regexp, string }) => regexp.test(string)),
    method({ string: STRING, regexp: STRING }, ({ string, regexp }) => new Regex(regexp).test(string)),
  ],
  search: method(WITH_SELECTOR, ({ regexp, string, selector }, context) => {
    const [found = null] = search(regexp, string, selector, context);
    return found;
  }),
  searchAll: method(WITH_SELECTOR, ({ regexp, string, selector }, context) =>
    lazy(search(regexp, string, selector, context)),
  ),
  split: EITHER_WAY.map((subjects) =>
    method({ ...subjects, maxSplit: ALL }, ({ regexp, string, maxSplit }) =>
      pythonList(interleave(regexp, string, maxSplit, (match) => match.slice(1).map((group) => group ?? null))),
    ),
  ),
  replace: EITHER_WAY.map((subjects) =>
    method({ ...subjects, repl: STRING, count: ALL }, ({ regexp, string, repl, count }) => {
      // A faulty replacement is refused even if nothing matches.
      if (repl.includes("\\")) expand(repl, regexp.blankMatch());
      return joinText(interleave(regexp, string, count, (match) => expand(repl, match)));
    }),
  ),
  replaceBy: EITHER_WAY.map((subjects) =>
    method({ ...subjects, repl: UNEVALUATED, count: ALL }, ({ regexp, string, repl, count }, context) =>
      joinText(interleave(regexp, string, count, (match) => [replacement(repl.valueIn(withMatch(context, match)))])),
    ),
  ),
};

function* search(regex: Regex, text: string, selector: Argument | undefined, context: Context): Generator<Datum> {
  for (const match of regex.matches(text)) yield selector ? selector.valueIn(withMatch(context, match)) : match[0];
}

/** The text between the matches, with what `between` makes of each match in its place. */
function interleave<T>(
  regex: Regex,
  text: string,
  limit: number,
  between: (match: RegExpExecArray) => T[],
): (T | string)[] {
  const parts: (T | string)[] = [];
  let end = 0;
  for (const match of regex.matches(text, limit)) {
    parts.push(text.slice(end, match.index));
    for (const part of between(match)) parts.push(part);
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/** `$1` is the match, `$2` its first group, and a named group is also a variable of that name. */
function withMatch(context: Context, { input, indices }: RegExpExecArray): Context {
  const position = (unit: number): bigint => BigInt(length(input.slice(0, unit)));
  const record = (span: readonly [number, number] | undefined): Dict =>
    new Dict([
      ["value", span ? input.slice(...span) : null],
      ["start", span ? position(span[0]) : -1n],
      ["end", span ? position(span[1]) : -1n],
    ]);
  const named = Object.entries(indices?.groups ?? {}).map(([name, span]) => [name, record(span)] as const);
  return context.with(Array.from(indices ?? [], record), new Map(named));
}

function replacement(datum: Datum): string {
  if (datum === null || typeof datum === "string") return datum ?? "";
  throw failure(`replaceBy() needs a string for each match, but it got ${describe(datum)}.`);
}

function expand(template: string, match: RegExpExecArray): string[] {
  const parts: string[] = [];
  let end = 0;
  for (const reference of scan(template).matchAll(REFERENCE)) {
    spend();
    parts.push(template.slice(end, reference.index), resolve(reference.groups ?? {}, match));
    end = reference.index + reference[0].length;
  }
  return [...parts, template.slice(end)];
}

function resolve(reference: Partial<Record<string, string>>, match: RegExpExecArray): string {
  const { octal, other, number = "", name = number } = reference;
  if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
  if (other !== undefined) {
    if (CONTROLS.has(other) || /[^a-zA-Z]/.test(other)) return CONTROLS.get(other) ?? `\\${other}`;
    throw failure("replace() has a replacement with an unknown escape.");
  }
  if (/^\d+$/.test(name) && Number(name) < match.length) return match[Number(name)] ?? "";
  if (match.groups && Object.hasOwn(match.groups, name)) return match.groups[name] ?? "";
  throw failure("replace() has a replacement that refers to a group which the regex does not have.");
}
