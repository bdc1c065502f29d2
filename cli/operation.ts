import type { Action, ApiClient } from "./api-client.ts";
import type { StackAddress } from "./api-types.ts";
import { EXIT } from "./failure.ts";
import { follow, type Outcome } from "./follow.ts";
import { submitting } from "./interrupt.ts";
import type { Expected } from "./progress/tree.ts";
import { outputRows, printSection, printStatus } from "./stack-report.ts";
import { printable, printJson, stderr, stdout } from "./terminal.ts";

export interface WaitOptions {
  readonly wait: boolean;
  readonly json?: boolean;
}

/** An operation that the server has accepted. */
export interface Operation {
  readonly address: StackAddress;
  /** The last event before it began. */
  readonly after?: string;
  /** Such as "Creating". */
  readonly doing: string;
  /** The statuses that are a success. */
  readonly goal: RegExp;
  /** The resources that its plan changes. */
  readonly expected?: readonly Expected[];
  readonly showsOutputs?: boolean;
  /** What to do if it ends in any other status. */
  readonly nextStep: (status: string) => string;
}

export async function beginAction(
  api: ApiClient,
  nameOrId: string,
  action: Action,
): Promise<Pick<Operation, "address" | "after">> {
  const address = await api.find(nameOrId);
  const after = await api.lastEventId(address);
  await submitting(address.name, api.act(address, action));
  return { address, after };
}

/** Follows an operation to its end and says how it went, unless the user does not want to wait. */
export async function report(api: ApiClient, operation: Operation, { wait, json }: WaitOptions): Promise<void> {
  const { address, after, doing, goal, expected, showsOutputs, nextStep } = operation;
  if (!wait && json) return printJson((await api.stack(address)).raw);
  if (!wait) return stdout.line(`${doing} ${address.name}. "hearth events ${address.id} --follow" shows its progress.`);
  const outcome = await follow(api, address, json ? stderr : stdout, after, { expected });
  const { stack } = outcome;
  if (json) printJson(stack.raw);
  if (!goal.test(stack.stack_status)) {
    printFailure(outcome, nextStep(stack.stack_status));
    process.exitCode = EXIT.failed;
  } else if (!json) {
    stdout.line();
    printStatus(stack);
    if (showsOutputs) printSection("Outputs", outputRows(stack));
  }
}

export function printFailure({ stack, causes: [root] }: Outcome, nextStep: string): void {
  const print = (label: string, text: string): void => stderr.line(`${stderr.paint("bold", label)} ${printable(text)}`);
  stderr.line(`\n${stack.stack_name}: ${stderr.status(stack.stack_status)}`);
  print("Cause:", root ? `${root.name}: ${root.reason}` : stack.stack_status_reason);
  if (root && stack.stack_status === "ROLLBACK_FAILED") print("The rollback failed too:", stack.stack_status_reason);
  print("Next:", nextStep);
}
