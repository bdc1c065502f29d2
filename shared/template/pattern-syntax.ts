import { TemplateError } from "./diagnostics.ts";

/** A Python pattern in the syntax of each engine. */
export interface Translation extends Piece {
  readonly ignoreCase: boolean;
}

interface Piece {
  /** For the `v` flag. */
  readonly javascript: string;
  /** Undefined where RE2 has no equivalent. */
  readonly re2: string | undefined;
}

const FLAGS = /^(?:\(\?[aimsux]+\))+/;
const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|[1-9]\d?|[^])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?(?:#[^)]*\)|P<\w+>|P=\w+\)|<?[=!]|[^])|\{(?:\d+|\d*,\d*)\}|[^]`,
  "gu",
);
const CLASS_MEMBER = new RegExp(`(${ESCAPE}|[^])(?:-(${ESCAPE}|[^]))?`, "gu");

const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const UNICODE_SETS: Readonly<Record<string, string>> = {
  d: String.raw`\p{Nd}`,
  s: String.raw`\t-\r\x1c-\x1f\x85\p{Z}`,
  w: String.raw`\p{L}\p{N}_`,
};
const ASCII_SETS: Readonly<Record<string, string>> = { d: "0-9", s: String.raw`\t-\r\x20`, w: "a-zA-Z0-9_" };

export function translatePattern(source: string): Translation {
  const flags = FLAGS.exec(source)?.[0] ?? "";
  const pieces: Piece[] = [];
  const translator = new Translator(source, flags);
  let inComment = false;
  for (const [token] of source.slice(flags.length).matchAll(TOKEN)) {
    if (flags.includes("x")) {
      inComment = token === "#" || (inComment && !token.includes("\n"));
      if (inComment || /^[ \t-\r]$/.test(token)) continue;
    }
    pieces.push(translator.token(token));
  }
  return { ...join(pieces), ignoreCase: flags.includes("i") };
}

export function invalidPattern(source: string, reason: string): TemplateError {
  return new TemplateError("InvalidPattern", `The pattern ${source} cannot be used: ${reason}.`);
}

class Translator {
  private readonly closers: string[] = [];

  constructor(
    private readonly source: string,
    private readonly flags: string,
  ) {}

  token(token: string): Piece {
    const multiline = this.flags.includes("m");
    if (token === "^") return multiline ? { javascript: "(?<![^\\n])", re2: "(?m:^)" } : same("^");
    if (token === "$") return multiline ? { javascript: "(?![^\\n])", re2: "(?m:$)" } : END;
    if (token === ".") return same(this.flags.includes("s") ? "[\\s\\S]" : "[^\\n]");
    if (/^[|*+?]$/.test(token)) return same(token);
    if (token === ")") return same(this.closers.pop() ?? token);
    if (token.startsWith("(")) return this.group(token);
    if (token.startsWith("[")) return this.characterClass(token);
    if (/^\{./.test(token)) return same(token.replace("{,", "{0,"));
    return token.startsWith("\\") ? this.escape(token) : this.character(token);
  }

  private group(token: string): Piece {
    if (/^\(\?#.*\)$/s.test(token)) return same("");
    if (token.startsWith("(?P=")) return backtracking(`\\k<${token.slice(4, -1)}>`);
    // Python can repeat a lookahead or lookbehind. JavaScript can repeat only a group around one.
    const isLookaround = /[=!]$/.test(token);
    this.closers.push(isLookaround ? "))" : ")");
    if (isLookaround) return backtracking(`(?:${token}`);
    if (token === "(" || token === "(?:") return same(token);
    if (token.startsWith("(?P<")) return { javascript: `(?${token.slice(3)}`, re2: token };
    throw invalidPattern(this.source, `Hearth has no groups that start with ${token}, and flags must come first`);
  }

  private escape(token: string): Piece {
    if (token === "\\A") return same("^");
    if (token === "\\Z") return same("$");
    if (/^\\[1-9]\d?$/.test(token)) return backtracking(token);
    if (token === "\\b" || token === "\\B") {
      const word = `[${this.set("\\w")}]`;
      const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
      return backtracking(token === "\\b" ? `(?:${boundary})` : `(?!${boundary})`);
    }
    const set = this.set(token);
    return set ? same(isComplement(token) ? `[^${set}]` : `[${set}]`) : this.character(token);
  }

  private characterClass(token: string): Piece {
    const opening = token.startsWith("[^") ? "[^" : "[";
    const body = token.slice(opening.length, -1);
    if (body === "") throw invalidPattern(this.source, "a [ is not closed");
    const members = Array.from(body.matchAll(CLASS_MEMBER), ([, first = "", last]) => {
      if (last !== undefined) return join([this.character(first), same("-"), this.character(last)]);
      const set = this.set(first);
      if (!set) return this.character(first);
      return isComplement(first) ? backtracking(`[^${set}]`) : same(set);
    });
    return join([same(opening), ...members, same("]")]);
  }

  /** The members of `\d`, `\s` or `\w`, also when it is written in upper case. */
  private set(token: string): string | undefined {
    const sets = this.flags.includes("a") ? ASCII_SETS : UNICODE_SETS;
    return /^\\[dsw]$/i.test(token) ? sets[token.charAt(1).toLowerCase()] : undefined;
  }

  private character(token: string): Piece {
    const code = codePoint(token);
    if (code === undefined) throw invalidPattern(this.source, `${token} does not stand for a character`);
    return { javascript: `\\u{${code.toString(16)}}`, re2: `\\x{${code.toString(16)}}` };
  }
}

const END: Piece = { javascript: "(?=\\n?$)", re2: "$" };

function codePoint(token: string): number | undefined {
  if (!token.startsWith("\\")) return token.codePointAt(0);
  if (/^\\[xuU]./.test(token)) return Number.parseInt(token.slice(2), 16);
  if (/^\\[0-7]+$/.test(token)) return Number.parseInt(token.slice(1), 8);
  return /^\\[a-zA-Z\d]/.test(token) ? CONTROLS[token.charAt(1)] : token.codePointAt(1);
}

function isComplement(token: string): boolean {
  return token !== token.toLowerCase();
}

function same(text: string): Piece {
  return { javascript: text, re2: text };
}

function backtracking(javascript: string): Piece {
  return { javascript, re2: undefined };
}

function join(pieces: readonly Piece[]): Piece {
  return {
    javascript: pieces.map((piece) => piece.javascript).join(""),
    re2: pieces.every((piece) => piece.re2 !== undefined) ? pieces.map((piece) => piece.re2).join("") : undefined,
  };
}
