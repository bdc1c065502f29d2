/** The halves of `left > right`, trimmed. With no `>` there is only a left one. `\>` on the left is a plain `>`. */
export function splitAtArrow(text: string): { readonly left: string; readonly right: string | undefined } {
  const index = text.search(/(?<!\\)>/);
  const left = (index < 0 ? text : text.slice(0, index)).trim().replaceAll("\\>", ">");
  return { left, right: index < 0 ? undefined : text.slice(index + 1).trim() };
}
