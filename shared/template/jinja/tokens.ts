import { LIMITS } from "../../limits.ts";
import type { Fail } from "./engine.ts";

export interface Token {
  /** The white space in front of it. */
  readonly before: string;
  readonly text: string;
  readonly offset: number;
  /** For an opening bracket, what it encloses and how that ends. */
  readonly inner?: Token[];
  close?: string;
}

export interface Tag {
  readonly open: string;
  readonly tokens: readonly Token[];
  readonly close: string;
}

const OPENING = /\{%[-+]?\s*raw\s*[-+]?%\}.*?\{%[-+]?\s*endraw\s*[-+]?%\}|\{#.*?#\}|(\{[{%][-+]?)/gs;
const CLOSING = /\s*[-+]?[%}]\}/y;
const TOKEN = /(\s*)("(?:[^"\\]+|\\.)*"|'(?:[^'\\]+|\\.)*'|\d[\d_.]*e[-+]\d+|[\p{L}\p{N}_]+|[=!<>]=|.)/suy;

/** Splits a template, whose syntax has been checked, into its tags and the text between them. */
export function* tagsOf(source: string, fail: Fail): Generator<string | Tag> {
  let at = 0;
  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const found = pattern.exec(source);
    if (found) at = pattern.lastIndex;
    return found;
  }

  for (;;) {
    const from = at;
    const opening = take(OPENING);
    const open = opening?.[1];
    yield source.slice(from, open ? opening.index : opening ? at : undefined);
    if (!opening) return;
    if (!open) continue;

    const tokens: Token[] = [];
    const brackets: Token[] = [];
    let closing = take(CLOSING);
    while (!closing) {
      const [, before = "", text] = take(TOKEN) ?? [];
      if (text === undefined) throw fail("InvalidJinja", "A tag is not closed.");
      const innermost = brackets.at(-1);
      if (innermost && ")]}".includes(text)) {
        innermost.close = before + text;
        brackets.pop();
      } else {
        const token: Token = { before, text, offset: at, inner: "([{".includes(text) ? [] : undefined };
        (innermost?.inner ?? tokens).push(token);
        if (token.inner && brackets.push(token) > LIMITS.documentDepth) {
          throw fail("LimitExceeded", `Brackets are nested deeper than the limit of ${LIMITS.documentDepth} levels.`);
        }
      }
      if (brackets.length === 0) closing = take(CLOSING);
    }
    yield { open, tokens, close: closing[0] };
  }
}
