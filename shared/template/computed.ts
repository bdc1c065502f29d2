import { TemplateError } from "./diagnostics.ts";
import type { Expression, Scope } from "./expression.ts";
import { MASK } from "./mask.ts";
import { isList, isMap, type Value } from "./value.ts";

// What a function makes of a secret is known to no mask. So where one has been read, only what the author wrote is quoted.

/** A scope that knows whether any of its answers so far was secret. */
export interface WatchfulScope extends Scope {
  hasReadSecret(): boolean;
}

export function hasReadSecret(scope: Scope | WatchfulScope): boolean {
  return "hasReadSecret" in scope && scope.hasReadSecret();
}

/** The same error, with a fault's quotations of `value` masked unless `source` spells them out. */
export function withoutComputed(error: unknown, value: Value, source: Expression): unknown {
  if (!(error instanceof TemplateError)) return error;
  return new TemplateError(error.code, maskComputed(error.message, value, source), error.at, error.severity);
}

/** The strings and keys that are spelt out in an expression. */
export function writtenTexts(expression: Expression): string[] {
  switch (expression.kind) {
    case "literal":
      return stringsAndKeys(expression.value);
    case "list":
      return expression.items.flatMap(writtenTexts);
    case "map":
      return [...expression.entries].flatMap(([key, entry]) => [key, ...writtenTexts(entry)]);
    case "call":
      return writtenTexts(expression.argument);
  }
}

/** Whole texts go first, since one may have quotation marks in it. Then pieces of them. */
function maskComputed(message: string, value: Value, source: Expression): string {
  const written = new Set(writtenTexts(source));
  const computed = stringsAndKeys(value).filter((text) => !written.has(text));
  const isComputed = (quoted: string): boolean => !written.has(quoted) && computed.some((one) => one.includes(quoted));
  return computed
    .reduce((rest, text) => rest.replaceAll(`"${text}"`, `"${MASK}"`), message)
    .replaceAll(/"([^"]*)"/g, (quotation, quoted) => (isComputed(quoted) ? `"${MASK}"` : quotation));
}

function stringsAndKeys(value: Value): string[] {
  if (isList(value)) return value.flatMap(stringsAndKeys);
  if (isMap(value)) return [...value].flatMap(([key, item]) => [key, ...stringsAndKeys(item)]);
  return typeof value === "string" ? [value] : [];
}
