import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { blocksDeployment, type Diagnostic, type Position } from "../../shared/template/diagnostics.ts";

const LINES_ABOVE = 5;

interface Props {
  readonly label: string;
  readonly text: string;
  readonly placeholder: string;
  /** Those of this file. */
  readonly diagnostics: readonly Diagnostic[];
  /** Each new object moves the caret there. */
  readonly caret: Position | undefined;
  onInput(text: string): void;
}

/** A plain textarea over an invisible copy of its text, which gives it its size and marks the lines at fault. */
export function CodeArea({ label, text, placeholder, diagnostics, caret, onInput }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const lines = text.split(/\r\n?|\n/);
  useLayoutEffect(() => {
    if (!caret || !area.current || !frame.current) return;
    const offset = lines.slice(0, caret.line - 1).reduce((sum, line) => sum + line.length + 1, caret.column - 1);
    area.current.setSelectionRange(offset, offset);
    area.current.focus({ preventScroll: true });
    const lineHeight = Number.parseFloat(getComputedStyle(area.current).lineHeight);
    frame.current.scrollTo(0, (caret.line - 1 - LINES_ABOVE) * lineHeight);
    frame.current.scrollIntoView({ block: "nearest" });
  }, [caret]);

  return (
    <div class="code-area" ref={frame}>
      <div class="code-gutter" aria-hidden="true">
        {lines.map((_, i) => i + 1).join("\n")}
      </div>
      <div class="code-copy" aria-hidden="true">
        {marked(lines, diagnostics)}
      </div>
      <textarea
        ref={area}
        aria-label={label}
        aria-invalid={diagnostics.some(blocksDeployment)}
        value={text}
        placeholder={placeholder}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** The lines between two marks are one element, so a long file stays quick. */
function marked(lines: readonly string[], diagnostics: readonly Diagnostic[]): JSX.Element[] {
  // They come gravest first, and the last entry for a line wins.
  const gravest = new Map(diagnostics.toReversed().map((one) => [Math.min(one.line, lines.length), one]));
  const blocks: JSX.Element[] = [];
  const plain = (from: number, to: number): JSX.Element => <div>{lines.slice(from, to).map(ended).join("")}</div>;
  let done = 0;
  for (const [line, diagnostic] of [...gravest].sort(([a], [b]) => a - b)) {
    blocks.push(
      plain(done, line - 1),
      <div class={`code-mark ${toneOf(diagnostic)}`} data-line={line}>
        {lines[line - 1]}
        <span>{diagnostic.message.split("\n")[0]}</span>
      </div>,
    );
    done = line;
  }
  return [...blocks, plain(done, lines.length)];
}

function ended(line: string): string {
  return `${line}\n`;
}

export function toneOf(diagnostic: Diagnostic): string {
  return blocksDeployment(diagnostic) ? "bad" : "warn";
}
