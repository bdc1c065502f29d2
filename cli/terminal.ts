import { styleText } from "node:util";
import { stringifyJson } from "../shared/template/json.ts";
import type { Value } from "../shared/template/value.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** One output stream. It is styled only if it is a terminal and NO_COLOR is not set. */
export class Terminal {
  constructor(readonly stream: NodeJS.WriteStream) {}

  get isInteractive(): boolean {
    return this.stream.isTTY === true && process.env.TERM !== "dumb";
  }

  paint(style: Style, text: string): string {
    return this.isInteractive && this.stream.hasColors() ? styleText(style, text, { validateStream: false }) : text;
  }

  /** Coloured by how the status in it ends. */
  status(status: string): string {
    if (/FAILED|ROLLBACK/.test(status)) return this.paint("red", status);
    return this.paint(status.includes("COMPLETE") ? "green" : "yellow", status);
  }

  line(text = ""): void {
    this.stream.write(`${text}\n`);
  }

  /** Rows in aligned columns. The last column may be of any width. */
  table(rows: readonly (readonly string[])[], indent = ""): void {
    const widths: number[] = [];
    for (const row of rows) {
      for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
    }
    for (const row of rows) {
      const cells = row.map((cell, i) => (i === row.length - 1 ? cell : cell.padEnd(widths[i] ?? 0)));
      this.line(indent + printable(cells.join("  ").trimEnd()));
    }
  }
}

export const stdout = new Terminal(process.stdout);
export const stderr = new Terminal(process.stderr);

/** Text from a template or a server, with nothing left in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function printJson(value: Value): void {
  stdout.line(stringifyJson(value, 2));
}

/** A string as it is, anything else as JSON. */
export function textOf(value: Value): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
