import { outputsOf, type Stack } from "./api-types.ts";
import { stdout, textOf } from "./terminal.ts";

export function printStatus(stack: Stack): void {
  stdout.line(`${stack.stack_name}: ${stdout.status(stack.stack_status)}`);
}

/** Prints nothing if there are no rows. */
export function printSection(title: string, rows: readonly (readonly string[])[]): void {
  if (rows.length === 0) return;
  stdout.line(`\n${stdout.paint("bold", title)}`);
  stdout.table(rows, "  ");
}

export function outputRows(stack: Stack): string[][] {
  return outputsOf(stack).map(({ output_key, output_value, output_error }) => [
    output_key,
    output_error ? `(error: ${output_error})` : textOf(output_value),
  ]);
}
