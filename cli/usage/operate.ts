import type { Command } from "commander";
import { examples, withStack, withWaiting } from "./common.ts";

export function addActionCommands(hearth: Command): void {
  withStack(hearth.command("check"))
    .description("compare a stack with the cloud, and exit 1 if it has drifted")
    .option("--json", "print the stack and its drift as JSON")
    .addHelpText("after", examples("check app"))
    .action(async (stack, options) => (await import("../commands/check.ts")).check(stack, options));

  withWaiting(withStack(hearth.command("cancel")))
    .description("stop a running operation and roll it back")
    .option("--no-rollback", "leave the stack as the operation left it")
    .addHelpText("after", examples("cancel app", "cancel app --no-rollback"))
    .action(async (stack, options) => (await import("../commands/cancel.ts")).cancel(stack, options));

  withWaiting(withStack(hearth.command("suspend")))
    .description("stop a stack's servers")
    .addHelpText("after", examples("suspend app"))
    .action(async (stack, options) =>
      (await import("../commands/suspend.ts")).suspendOrResume("suspend", stack, options),
    );

  withWaiting(withStack(hearth.command("resume")))
    .description("start a suspended stack's servers")
    .addHelpText("after", examples("resume app"))
    .action(async (stack, options) =>
      (await import("../commands/suspend.ts")).suspendOrResume("resume", stack, options),
    );
}
