import { createInterface } from "node:readline";
import { ApiClient, type StackAddress } from "../api-client.ts";
import { EXIT, Failure } from "../failure.ts";
import { follow, printFailure } from "../follow.ts";
import { printStatus } from "../stack-report.ts";
import { count, printJson, stderr, stdout } from "../terminal.ts";

interface DestroyOptions {
  readonly yes?: boolean;
  readonly wait: boolean;
  readonly json?: boolean;
}

export async function destroy(nameOrId: string, { yes, wait, json }: DestroyOptions): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const address = await api.find(nameOrId);
  if (!yes) await confirm(api, address);
  const lastEvent = await api.lastEventId(address);
  await api.delete(address);
  if (wait) await awaitDeletion(api, address, lastEvent, json);
  else if (json) printJson((await api.stack(address)).raw);
  else stdout.line(`Deleting ${address.name}. "hearth events ${address.id} --follow" shows its progress.`);
}

async function confirm(api: ApiClient, address: StackAddress): Promise<void> {
  const resources = await api.resources(address);
  const answer = await ask(`Delete the stack "${address.name}" and its ${count(resources.length, "resource")}? [y/N] `);
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure('Nothing was deleted. Answer "y", or pass --yes.');
}

/** The end of the input is an empty answer. */
async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (value === undefined || !process.stdin.isTTY) stderr.line();
  return value ?? "";
}

async function awaitDeletion(api: ApiClient, address: StackAddress, after?: string, json?: boolean): Promise<void> {
  const outcome = await follow(api, address, json ? stderr : stdout, after);
  if (json) printJson(outcome.stack.raw);
  if (outcome.stack.stack_status !== "DELETE_COMPLETE") {
    printFailure(outcome, `fix the cause, then run "hearth destroy ${address.name}" again to delete what is left.`);
    process.exitCode = EXIT.failed;
  } else if (!json) {
    stdout.line();
    printStatus(outcome.stack);
  }
}
