import { command } from "../advice.ts";
import { ApiClient } from "../api-client.ts";
import { printJson, stderr, stdout } from "../terminal.ts";

export async function list({ json }: { readonly json?: boolean }): Promise<void> {
  const stacks = await ApiClient.fromEnvironment().stacks();
  if (json) return printJson(stacks.map((stack) => stack.raw));
  if (stacks.length === 0) return stderr.line(`There are no stacks. ${command("deploy", "NAME", "FILE")} creates one.`);
  const rows = stacks.map((stack) => [stack.stack_name, stack.stack_status, stack.creation_time, stack.id]);
  stdout.table([["NAME", "STATUS", "CREATED", "ID"], ...rows]);
}
