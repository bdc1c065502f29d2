import stringWidth from "string-width";
import type { Step } from "../event-log.ts";
import type { Terminal } from "../terminal.ts";
import { frameOf, SPIN_MS } from "./frame.ts";
import { type Expected, ProgressTree } from "./tree.ts";

const CLEAR_TO_LINE_END = "\x1b[K";
const CLEAR_BELOW = "\x1b[J";

/** Keeps a tree of resources up to date at the foot of a terminal. */
export class LiveTree {
  private readonly tree: ProgressTree;
  private readonly timer = setInterval(() => this.draw(), SPIN_MS);
  private drawn: readonly string[] = [];

  constructor(
    stackName: string,
    expected: readonly Expected[],
    private readonly terminal: Terminal,
  ) {
    this.tree = new ProgressTree(stackName, expected);
  }

  add(step: Step): void {
    this.tree.add(step, performance.now());
  }

  /** Leaves the last frame on the screen. That of an operation that has ended is whole, and may scroll. */
  close(hasEnded: boolean): void {
    clearInterval(this.timer);
    if (hasEnded) this.tree.dropUntouched();
    this.draw(hasEnded ? Number.POSITIVE_INFINITY : undefined);
  }

  /** The cursor takes a row, and the last column is left free because terminals differ on when it wraps. */
  private draw(rows = Math.max(1, (this.terminal.stream.rows || 24) - 1)): void {
    const { stream } = this.terminal;
    const columns = stream.columns || 80;
    const lines = frameOf(this.tree.root, performance.now(), { columns: columns - 1, rows }, this.terminal);
    // A terminal that has been narrowed has wrapped the last frame, so its height is reckoned at today's width.
    const height = this.drawn.reduce((sum, line) => sum + Math.max(1, Math.ceil(stringWidth(line) / columns)), 0);
    const toTop = height > 0 ? `\r\x1b[${height}A` : "\r";
    stream.write(toTop + lines.map((line) => `${line}${CLEAR_TO_LINE_END}\n`).join("") + CLEAR_BELOW);
    this.drawn = lines;
  }
}
