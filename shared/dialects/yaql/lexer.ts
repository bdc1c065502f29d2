import { TemplateError } from "../../template/diagnostics.ts";
import { textLength } from "../../template/text.ts";
import { boundedInteger } from "./budget.ts";

export type Constant = null | boolean | bigint | number | string;

export interface Token {
  /** A `call` is a name with its opening bracket. */
  readonly kind: "constant" | "word" | "variable" | "call" | "symbol" | "end";
  /** A name or a symbol. Empty for a constant. */
  readonly text: string;
  readonly value?: Constant;
  readonly offset: number;
}

const LETTER = String.raw`[\p{L}\p{N}_]`;
const NAME = String.raw`[\p{L}_]${LETTER}*`;
const TOKEN = new RegExp(
  [
    String.raw`(?<space>[ \t\r\n]+)`,
    String.raw`\$(?<variable>${LETTER}*)`,
    String.raw`(?<number>\d+(?:\.\d+)?)(?!${LETTER})`,
    String.raw`(?<call>${NAME})\(`,
    `(?!__)(?<word>${NAME})`,
    `(?<quoted>${["'", '"', "`"].map((quote) => String.raw`${quote}(?:[^${quote}\\]|\\[^\n])*${quote}`).join("|")})`,
    String.raw`(?<symbol>\?\.|[=!]~|[<>!]=|[-=]>|[-+*/.<>=,()[\]{}])`,
  ].join("|"),
  "uy",
);
const ESCAPE = /\\(?:U.{8}|u.{4}|x.{2}|[0-7]{1,3}|N\{[^}]+\}|[\\'"abfnrtv])/gu;
const CONTROLS: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

export const WORD_OPERATORS: ReadonlySet<string> = new Set(["and", "or", "not", "in", "mod"]);

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let offset = 0; offset < source.length; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const groups = TOKEN.exec(source)?.groups;
    if (!groups) {
      const isQuote = /['"`]/.test(source.charAt(offset));
      throw syntaxError(source, offset, isQuote ? "this string is not closed" : "no name, number or operator fits");
    }
    if (groups.space === undefined) tokens.push({ ...classify(groups, source, offset), offset });
  }
  return tokens;
}

export function syntaxError(source: string, offset: number, reason: string): TemplateError {
  const lines = source.slice(0, offset).split("\n");
  const character = `character ${textLength(lines.at(-1) ?? "") + 1}`;
  const place = source.trimEnd().includes("\n") ? `line ${lines.length}, ${character}` : character;
  return new TemplateError("InvalidYaql", `The expression has a syntax error at ${place}: ${reason}.`);
}

function classify(groups: Partial<Record<string, string>>, source: string, offset: number): Omit<Token, "offset"> {
  const { variable, number, call, word, quoted, symbol = "" } = groups;
  if (variable !== undefined) return { kind: "variable", text: variable };
  if (call !== undefined) return { kind: "call", text: call };
  if (number !== undefined) return constant(number.includes(".") ? Number(number) : boundedInteger(BigInt(number)));
  if (quoted !== undefined) return constant(unquote(quoted, source, offset));
  if (word === undefined) return { kind: "symbol", text: symbol };
  const value = CONSTANTS.get(word);
  return value === undefined ? { kind: WORD_OPERATORS.has(word) ? "symbol" : "word", text: word } : constant(value);
}

function constant(value: Constant): Omit<Token, "offset"> {
  return { kind: "constant", text: "", value };
}

function unquote(quoted: string, source: string, offset: number): string {
  const body = quoted.slice(1, -1);
  if (quoted.startsWith("`")) return body.replaceAll("\\`", "`");
  return body.replace(ESCAPE, (sequence, at: number) => {
    const letter = sequence.charAt(1);
    if (/[0-7]/.test(letter)) return String.fromCodePoint(Number.parseInt(sequence.slice(1), 8));
    if (sequence.length === 2) return CONTROLS[letter] ?? letter;
    const code = /^\\[xuU][\da-fA-F]+$/.test(sequence) ? Number.parseInt(sequence.slice(2), 16) : Infinity;
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    throw syntaxError(source, offset + 1 + at, "this escape is not the hexadecimal code of a character");
  });
}
