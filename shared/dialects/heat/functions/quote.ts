import { writtenTexts } from "../../../template/computed.ts";
import type { Expression } from "../../../template/expression.ts";
import { MASK } from "../../../template/mask.ts";

const MOST_QUOTED = 20;

/** Lists keys for a message. One that the author did not write in the call may be a secret, and is masked. */
export function quoteKeys(keys: readonly string[], written: Expression): string {
  const texts = new Set(writtenTexts(written));
  const quoted = keys.slice(0, MOST_QUOTED).map((key) => (texts.has(key) ? `"${key}"` : `${MASK} (computed)`));
  return quoted.join(", ") + (keys.length > MOST_QUOTED ? ` and ${keys.length - MOST_QUOTED} more` : "");
}
