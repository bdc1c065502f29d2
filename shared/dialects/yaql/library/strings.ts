import { joinText, scan } from "../budget.ts";
import { type Datum, pythonList, type Sequence } from "../datum.ts";
import { failure } from "../errors.ts";
import { Formatter } from "../python/format.ts";
import { yaqlText } from "../python/repr.ts";
import { characters, find, length, replace, rightSplit, slice, split, strip } from "../python/strings.ts";
import {
  ANY,
  BOOLEAN,
  DICT,
  type Family,
  FLAG,
  func,
  funcOrMethod,
  INDEX,
  ITEMS,
  KEYWORDS,
  method,
  nullable,
  type Overload,
  optional,
  positional,
  rest,
  STRING,
} from "../signature.ts";

const STRING_OR_NULL = optional(nullable(STRING), null);
const ALL = optional(INDEX, -1);

const DIGITS = "0123456789";
const LOWERCASE = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE = LOWERCASE.toUpperCase();
const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const WHITESPACE = " \t\n\r\v\f";
const ALPHABETS = Object.entries({
  digits: DIGITS,
  hexdigits: `${DIGITS}abcdefABCDEF`,
  asciiLowercase: LOWERCASE,
  asciiUppercase: UPPERCASE,
  asciiLetters: LOWERCASE + UPPERCASE,
  letters: LOWERCASE + UPPERCASE,
  octdigits: DIGITS.slice(0, 8),
  punctuation: PUNCTUATION,
  printable: DIGITS + LOWERCASE + UPPERCASE + PUNCTUATION + WHITESPACE,
  lowercase: LOWERCASE,
  uppercase: UPPERCASE,
  whitespace: WHITESPACE,
});

export const STRINGS: Family = {
  str: func({ value: ANY }, ({ value }) => yaqlText(value)),
  isString: func({ arg: ANY }, ({ arg }) => typeof arg === "string"),
  len: funcOrMethod({ string: STRING }, ({ string }) => BigInt(length(string))),
  concat: func({ args: rest(STRING) }, ({ args }) => joinText(args)),
  format: funcOrMethod(
    { string: positional(STRING), args: rest(ANY), keywords: KEYWORDS },
    ({ string, args, keywords }) => new Formatter(args, keywords).format(string),
  ),
  toUpper: method({ string: STRING }, ({ string }) => string.toUpperCase()),
  toLower: method({ string: STRING }, ({ string }) => string.toLowerCase()),
  trim: trimming("both"),
  trimLeft: trimming("left"),
  trimRight: trimming("right"),
  norm: funcOrMethod(
    { string: nullable(STRING), chars: STRING_OR_NULL },
    ({ string, chars }) => strip(string ?? "", chars, "both") || null,
  ),
  isEmpty: funcOrMethod(
    { string: nullable(STRING), trim: optional(BOOLEAN, true), chars: STRING_OR_NULL },
    ({ string, trim, chars }) => !(string && trim ? strip(string, chars, "both") : string),
  ),
  split: splitting("split", split),
  rightSplit: splitting("rightSplit", rightSplit),
  join: [method({ sequence: ITEMS, separator: STRING }, join), method({ separator: STRING, sequence: ITEMS }, join)],
  replace: [
    method({ string: STRING, old: STRING, new: STRING, count: ALL }, ({ string, old, new: replacement, count }) =>
      replace(string, old, replacement, count),
    ),
    method({ string: STRING, replacements: DICT, count: ALL }, ({ string, replacements, count }) =>
      [...replacements].reduce(
        (text, [key, value]) => replace(scan(text), yaqlText(key), yaqlText(value), count),
        string,
      ),
    ),
  ],
  substring: method({ string: STRING, start: INDEX, length: ALL }, ({ string, start, length: wanted }) => {
    const from = start < 0 ? start + length(string) : start;
    return slice(string, from, from + (wanted < 0 ? length(string) : wanted));
  }),
  indexOf: finding("first"),
  lastIndexOf: finding("last"),
  startsWith: method({ string: STRING, prefixes: rest(STRING) }, ({ string, prefixes }) =>
    prefixes.some((prefix) => string.startsWith(prefix)),
  ),
  endsWith: method({ string: STRING, suffixes: rest(STRING) }, ({ string, suffixes }) =>
    suffixes.some((suffix) => string.endsWith(suffix)),
  ),
  toCharArray: method({ string: STRING }, ({ string }) => characters(string)),
  characters: func(Object.fromEntries(ALPHABETS.map(([name]) => [name, FLAG])), (wanted) => [
    ...new Set(ALPHABETS.flatMap(([name, alphabet]) => (wanted[name] ? characters(alphabet) : []))),
  ]),
};

function join({ sequence, separator }: { sequence: Sequence; separator: string }): Datum {
  return joinText(Array.from(sequence, yaqlText), separator);
}

function trimming(side: "left" | "right" | "both"): Overload {
  return method({ string: STRING, chars: STRING_OR_NULL }, ({ string, chars }) => strip(string, chars, side));
}

function splitting(name: string, cut: typeof split): Overload {
  return method({ string: STRING, separator: STRING_OR_NULL, maxSplits: ALL }, ({ string, separator, maxSplits }) => {
    if (separator === "") throw failure(`${name}() cannot take an empty separator. Use toCharArray().`);
    return pythonList(cut(string, separator, maxSplits));
  });
}

function finding(side: "first" | "last"): Overload[] {
  return [
    method({ string: STRING, sub: STRING, start: optional(INDEX, 0) }, ({ string, sub, start }) =>
      BigInt(find(string, sub, start, Infinity, side)),
    ),
    method({ string: STRING, sub: STRING, start: INDEX, length: INDEX }, ({ string, sub, start, length: wanted }) => {
      const from = start < 0 ? start + length(string) : start;
      return BigInt(find(string, sub, from, wanted < 0 ? Infinity : from + wanted, side));
    }),
  ];
}
