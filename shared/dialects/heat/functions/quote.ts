import type { Expression } from "../../../template/expression.ts";
import { MASK } from "../../../template/mask.ts";
import { writtenEntries, writtenItems } from "./definition.ts";

const MOST_QUOTED = 20;

/** Lists keys for a message. One that the author did not write in the call may be a secret, and is masked. */
export function quoteKeys(keys: readonly string[], written: Expression): string {
  const texts = new Set(writtenTexts(written));
  const quoted = keys.slice(0, MOST_QUOTED).map((key) => (texts.has(key) ? `"${key}"` : `${MASK} (computed)`));
  return quoted.join(", ") + (keys.length > MOST_QUOTED ? ` and ${keys.length - MOST_QUOTED} more` : "");
}

function writtenTexts(expression: Expression): string[] {
  if (expression.kind === "call") return writtenTexts(expression.argument);
  if (expression.kind === "literal" && typeof expression.value === "string") return [expression.value];
  const entries = writtenEntries(expression);
  if (entries) return [...entries].flatMap(([key, entry]) => [key, ...writtenTexts(entry)]);
  return writtenItems(expression)?.flatMap(writtenTexts) ?? [];
}
