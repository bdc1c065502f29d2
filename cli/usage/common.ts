import { type Command, InvalidArgumentError } from "commander";

export function withStack(command: Command): Command {
  return command.argument("<stack>", "the stack's name or id");
}

export function withWaiting(command: Command): Command {
  return command
    .option("--no-wait", "return as soon as the server has accepted the request")
    .option("--json", "print the stack as JSON");
}

export function withTemplate(command: Command): Command {
  return withValues(command.argument("<file>", "the template, whose files are read too, or a zip or CSAR"));
}

export function withValues(command: Command): Command {
  return command
    .option("-e, --environment <file>", "an environment file; repeatable, and later ones win", collect)
    .option("--parameters <file>", "parameter values in YAML or JSON; they beat environment files", collect)
    .option("-P, --parameter <name=value>", "one parameter's value; repeatable, and beats every file", collect)
    .option("--fetch-archives", "download the child blueprints that a Cloudify blueprint names by URL");
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function examples(...lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  hearth ${line}`).join("\n")}`;
}
