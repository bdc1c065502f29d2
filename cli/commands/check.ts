import { toValue } from "../../shared/template/value.ts";
import { command } from "../advice.ts";
import { ApiClient } from "../api-client.ts";
import { EXIT } from "../failure.ts";
import { follow } from "../follow.ts";
import { beginAction } from "../operation.ts";
import { printSection, printStatus } from "../stack-report.ts";
import { printJson, stderr, stdout } from "../terminal.ts";

export async function check(nameOrId: string, { json }: { readonly json?: boolean }): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const { address, after } = await beginAction(api, nameOrId, "check");
  const { stack, causes } = await follow(api, address, json ? stderr : stdout, after);
  const matches = stack.stack_status === "CHECK_COMPLETE";
  if (!matches) process.exitCode = EXIT.failed;
  if (json) {
    const drift = causes.map(({ name, reason }) => ({ resource: name, reason }));
    return printJson(toValue({ stack: stack.raw, drift }));
  }
  stdout.line();
  printStatus(stack);
  if (matches) return stdout.line("The cloud matches the stack.");
  printSection(
    "Drift",
    causes.map(({ name, reason }) => [name, reason]),
  );
  stdout.line(`\n${command("deploy", address.name, "FILE")} repairs the stack.`);
}
