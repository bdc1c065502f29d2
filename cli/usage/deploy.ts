import type { Command } from "commander";
import { collect, examples, wholeNumber, withStack, withTemplate, withWaiting } from "./common.ts";

export function addChangingCommands(hearth: Command): void {
  withTemplate(hearth.command("plan").argument("<name>", "the stack's name"))
    .description("show what deploy would change, and change nothing")
    .option("--detailed-exitcode", "exit 0 if no resource changes, 2 if any does, and 1 on a refusal")
    .option("--json", "print the plan as JSON")
    .addHelpText("after", examples("plan app app.yaml -P flavor=m1.large", "plan app app.zip --detailed-exitcode"))
    .action(async (name, file, options) => (await import("../commands/plan.ts")).plan(name, file, options));

  withWaiting(withTemplate(hearth.command("deploy").argument("<name>", "the stack's name")))
    .description("show the plan, then create or update a stack and follow it")
    .option("-y, --yes", "go ahead without asking")
    .option("--destroy-data", "allow an update that destroys the data on a disk")
    .option("--rollback", "undo the changes if the operation fails")
    .option("--no-rollback", "leave a failed operation's changes in place (the default for a new stack)")
    .option("--timeout <minutes>", "fail if the operation takes longer", wholeNumber(1, 9_999_999))
    .option("--tag <tag>", "a tag for the stack; repeatable, and replaces those it has", collect)
    .addHelpText(
      "after",
      examples(
        "deploy app app.yaml -e production.yaml -P flavor=m1.large",
        "deploy app app.zip --yes --rollback",
        "deploy app app.yaml --local --sandbox",
      ),
    )
    .action(async (name, file, options) => (await import("../commands/deploy.ts")).deploy(name, file, options));

  withWaiting(withStack(hearth.command("destroy")))
    .description("delete a stack and its resources")
    .option("-y, --yes", "delete without asking, data included")
    .addHelpText("after", examples("destroy app", "destroy app --yes"))
    .action(async (stack, options) => (await import("../commands/destroy.ts")).destroy(stack, options));
}
