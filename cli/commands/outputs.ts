import { didYouMean } from "../../shared/template/diagnostics.ts";
import type { Value } from "../../shared/template/value.ts";
import { ApiClient } from "../api-client.ts";
import { type Output, outputsOf, type Stack } from "../api-types.ts";
import { Failure } from "../failure.ts";
import { outputRows } from "../stack-report.ts";
import { printable, printJson, stderr, stdout, textOf } from "../terminal.ts";

export async function outputs(
  nameOrId: string,
  key: string | undefined,
  { json }: { readonly json?: boolean },
): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const stack = await api.stack(await api.find(nameOrId));
  const all = outputsOf(stack);
  if (key !== undefined) printValue(resolved(named(stack, key)), json);
  else if (json) printJson(new Map(all.map((output) => [output.output_key, resolved(output)])));
  else if (all.length === 0) stderr.line(`${stack.stack_name} has no outputs. Its status is ${stack.stack_status}.`);
  else stdout.table(outputRows(stack));
}

function named(stack: Stack, key: string): Output {
  const all = new Map(outputsOf(stack).map((output) => [output.output_key, output]));
  const output = all.get(key);
  if (!output)
    throw new Failure(`The stack "${stack.stack_name}" has no output "${key}".${didYouMean(key, all.keys())}`);
  return output;
}

function resolved({ output_key, output_value, output_error }: Output): Value {
  if (output_error) throw new Failure(`The output "${output_key}" has no value: ${output_error}`);
  return output_value;
}

function printValue(value: Value, json?: boolean): void {
  if (json) printJson(value);
  // A file or a pipe gets the text exactly.
  else stdout.line(stdout.isInteractive ? printable(textOf(value)) : textOf(value));
}
