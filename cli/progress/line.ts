import stringWidth from "string-width";
import type { Style, Terminal } from "../terminal.ts";

export type Cell = readonly [text: string, style?: Style];

const graphemes = new Intl.Segmenter();

/** Cells are cut before they are painted, so that no escape sequence has to be measured. */
export function lineOf(cells: readonly Cell[], columns: number, terminal: Terminal): string {
  let line = "";
  let room = columns;
  for (const [text, style] of cells) {
    const cut = clipped(text, room);
    line += style && cut ? terminal.paint(style, cut) : cut;
    if (cut !== text) break;
    room -= stringWidth(cut);
  }
  return line.trimEnd();
}

/** Cut or padded to exactly this many columns. */
export function fitted(text: string, width: number): string {
  const cut = clipped(text, width);
  return cut + " ".repeat(width - stringWidth(cut));
}

function clipped(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  let room = width - 1;
  for (const { segment } of graphemes.segment(text)) {
    room -= stringWidth(segment);
    if (room < 0) break;
    kept += segment;
  }
  return width > 0 ? `${kept}…` : "";
}
