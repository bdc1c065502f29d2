import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };

const FOOTER = `
Environment:
  HEARTH_ENDPOINT  the server's URL, up to and including /v1/PROJECT
  HEARTH_TOKEN     the token to send to it; without one, your AWS credentials are used
  NO_COLOR         turns colour off

Exit codes:
  0  success
  1  an invalid or missing file, a refused request, a failed operation, or drift
  2  a mistake in the command line, or changes under plan --detailed-exitcode
  3  the server is not set or cannot be reached, or it refused the token`;

/** Each command's code is imported when it runs, so that none waits for what another needs. */
export function createProgram(examplesFolder: string): Command {
  const hearth = new Command("hearth")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", examples("demo", "validate app.yaml", "deploy app app.yaml -P flavor=m1.small"))
    .addHelpText("after", FOOTER);
  addChangingCommands(hearth.commandsGroup("Deploy:"));
  addActionCommands(hearth.commandsGroup("Operate:"));
  addReadingCommands(hearth.commandsGroup("Inspect:"));
  addSetupCommands(hearth.commandsGroup("Set up:"));
  addHostCommands(hearth.commandsGroup("Run locally:"), examplesFolder);
  return hearth;
}

function addChangingCommands(hearth: Command): void {
  withTemplate(hearth.command("validate"))
    .description("check a template, offline")
    .option("--json", "print the verdict and the diagnostics as JSON")
    .addHelpText("after", examples("validate app.yaml", "validate app.yaml -e production.yaml --json"))
    .action(async (file, options) => (await import("./commands/validate.ts")).validate(file, options));

  withTemplate(hearth.command("plan").argument("<name>", "the stack's name"))
    .description("show what deploy would change, and change nothing")
    .option("--detailed-exitcode", "exit 0 if no resource changes, 2 if any does, and 1 on a refusal")
    .option("--json", "print the plan as JSON")
    .addHelpText("after", examples("plan app app.yaml -P flavor=m1.large", "plan app app.zip --detailed-exitcode"))
    .action(async (name, file, options) => (await import("./commands/plan.ts")).plan(name, file, options));

  withWaiting(withTemplate(hearth.command("deploy").argument("<name>", "the stack's name")))
    .description("create or update a stack and show its progress")
    .option("-y, --yes", "update without asking for confirmation")
    .option("--destroy-data", "allow an update that destroys the data on a disk")
    .option("--rollback", "undo the changes if the operation fails")
    .option("--no-rollback", "leave a failed operation's changes in place (the default for a new stack)")
    .option("--timeout <minutes>", "fail if the operation takes longer", wholeNumber(1, 9_999_999))
    .option("--tag <tag>", "a tag for the stack; repeatable, and replaces those it has", collect)
    .addHelpText(
      "after",
      examples("deploy app app.yaml -e production.yaml -P flavor=m1.large", "deploy app app.zip --yes --rollback"),
    )
    .action(async (name, file, options) => (await import("./commands/deploy.ts")).deploy(name, file, options));

  withWaiting(withStack(hearth.command("destroy")))
    .description("delete a stack and its resources")
    .option("-y, --yes", "do not ask for confirmation")
    .addHelpText("after", examples("destroy app", "destroy app --yes"))
    .action(async (stack, options) => (await import("./commands/destroy.ts")).destroy(stack, options));
}

function addActionCommands(hearth: Command): void {
  withStack(hearth.command("check"))
    .description("compare a stack with the cloud, and exit 1 if it has drifted")
    .option("--json", "print the stack and its drift as JSON")
    .addHelpText("after", examples("check app"))
    .action(async (stack, options) => (await import("./commands/check.ts")).check(stack, options));

  withWaiting(withStack(hearth.command("cancel")))
    .description("stop a running operation and roll it back")
    .option("--no-rollback", "leave the stack as the operation left it")
    .addHelpText("after", examples("cancel app", "cancel app --no-rollback"))
    .action(async (stack, options) => (await import("./commands/cancel.ts")).cancel(stack, options));

  withWaiting(withStack(hearth.command("suspend")))
    .description("stop a stack's servers")
    .action(async (stack, options) =>
      (await import("./commands/suspend.ts")).suspendOrResume("suspend", stack, options),
    );

  withWaiting(withStack(hearth.command("resume")))
    .description("start a suspended stack's servers")
    .action(async (stack, options) =>
      (await import("./commands/suspend.ts")).suspendOrResume("resume", stack, options),
    );
}

function addReadingCommands(hearth: Command): void {
  hearth
    .command("list")
    .description("list the project's stacks")
    .option("--json", "print the stacks as JSON")
    .addHelpText("after", examples("list", "list --json"))
    .action(async (options) => (await import("./commands/list.ts")).list(options));

  withStack(hearth.command("show"))
    .description("show a stack's status, parameters, resources and outputs")
    .option("--json", "print the stack as JSON")
    .addHelpText("after", examples("show app"))
    .action(async (stack, options) => (await import("./commands/show.ts")).show(stack, options));

  withStack(hearth.command("outputs"))
    .description("print a stack's outputs")
    .argument("[key]", "print only this output's value")
    .option("--json", "print the values as JSON")
    .addHelpText("after", examples("outputs app", "outputs app url"))
    .action(async (stack, key, options) => (await import("./commands/outputs.ts")).outputs(stack, key, options));

  withStack(hearth.command("events"))
    .description("print a stack's events, oldest first")
    .addOption(new Option("-f, --follow", "go on until the running operation ends").conflicts("json"))
    .option("--json", "print the events as JSON")
    .addHelpText("after", examples("events app --follow"))
    .action(async (stack, options) => (await import("./commands/events.ts")).events(stack, options));
}

function addSetupCommands(hearth: Command): void {
  const profile = hearth
    .command("profile")
    .description("say what image, flavor and network names mean in this account")
    .addHelpText("after", examples("profile get > profile.json", "profile set profile.json"));
  profile
    .command("get")
    .description("print the project's profile")
    .option("--json", "print it as JSON, which is the default")
    .action(async () => (await import("./commands/profile.ts")).getProfile());
  profile
    .command("set")
    .description("replace the project's profile")
    .argument("<file>", "the profile, in YAML or JSON")
    .option("--json", "print the saved profile as JSON")
    .action(async (file, options) => (await import("./commands/profile.ts")).setProfile(file, options));
  addSecretCommands(hearth.command("secret"));
  addTokenCommands(hearth.command("token"));
}

function addSecretCommands(secret: Command): void {
  const name = ["<name>", "the secret's name"] as const;
  secret
    .description("keep passwords and keys for the project's blueprints")
    .addHelpText("after", examples("secret set agent_key --file key.pem", "secret get agent_key", "secret list"));
  secret
    .command("set")
    .description("store a secret, in place of any of that name")
    .argument(...name)
    .argument("[value]", "its value (default: standard input)")
    .option("-f, --file <file>", "read the value from this file")
    .action(async (name, value, options) => (await import("./commands/secret.ts")).setSecret(name, value, options));
  secret
    .command("get")
    .description("print a secret's value")
    .argument(...name)
    .option("--json", "print the secret as JSON")
    .action(async (name, options) => (await import("./commands/secret.ts")).getSecret(name, options));
  secret
    .command("list")
    .description("list the project's secrets, without their values")
    .option("--json", "print the list as JSON")
    .action(async (options) => (await import("./commands/secret.ts")).listSecrets(options));
  secret
    .command("delete")
    .description("remove a secret")
    .argument(...name)
    .action(async (name) => (await import("./commands/secret.ts")).deleteSecret(name));
}

function addTokenCommands(token: Command): void {
  const project = ["--project <name>", "the project (default: the one in HEARTH_ENDPOINT)"] as const;
  token
    .summary("make, list and revoke tokens")
    .description("Manage tokens, on the authority of HEARTH_TOKEN if it is set, or else of your AWS credentials.")
    .addHelpText("after", examples("token", "token --role reader --ttl 3600", "token list", "token revoke ID"));
  token
    .command("create", { isDefault: true })
    .description("make a token and print it; this is the default")
    .option(...project)
    .addOption(new Option("--role <role>", "what it may do").choices(["deployer", "reader"]).default("deployer"))
    .option("--ttl <seconds>", "how long it lasts (default: 12 hours)", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .option("--json", "print the server's whole answer")
    .action(async (options) => (await import("./commands/token.ts")).createToken(options));
  token
    .command("list")
    .description("list a project's tokens that have not expired")
    .option(...project)
    .option("--json", "print the tokens as JSON")
    .action(async (options) => (await import("./commands/token.ts")).listTokens(options));
  token
    .command("revoke")
    .description("end a token at once")
    .argument("<id>", 'its id, from "hearth token list"')
    .action(async (id) => (await import("./commands/token.ts")).revokeToken(id));
}

function addHostCommands(hearth: Command, examplesFolder: string): void {
  hearth
    .command("serve")
    .description("run Hearth on this machine, against AWS or a simulated cloud")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one", wholeNumber(0, 65535), 8004)
    .option("--state <dir>", "the folder that keeps the stacks; the same one resumes them", ".hearth")
    .option("--public-url <url>", "where servers reach this one to send signals, as through a tunnel", publicUrl)
    .option("--sandbox", "use a simulated cloud, not your AWS account")
    .option("--watch <dir>", "deploy each <project>/<stack>.yaml or .zip that is put in this folder")
    .option(
      "--retention-days <days>",
      "how long a deleted stack's records are kept (default: 30)",
      wholeNumber(1, 36500),
    )
    .option("--ssm-instance-profile <name>", "run scripts over SSM Run Command, giving instances this profile")
    .addHelpText("after", examples("serve --sandbox", "serve --port 8100 --state ~/stacks"))
    .action(async (options) => (await import("./commands/serve.ts")).serve(options));

  hearth
    .command("demo")
    .description("deploy an example on a simulated cloud; needs no account")
    .action(async () => (await import("./commands/demo.ts")).demo(examplesFolder));
}

function withStack(command: Command): Command {
  return command.argument("<stack>", "the stack's name or id");
}

function withWaiting(command: Command): Command {
  return command
    .option("--no-wait", "return as soon as the server has accepted the request")
    .option("--json", "print the stack as JSON");
}

function withTemplate(command: Command): Command {
  return command
    .argument("<file>", "the template, whose files are read too, or a zip or CSAR")
    .option("-e, --environment <file>", "an environment file; repeatable, and later ones win", collect)
    .option("--parameters <file>", "parameter values in YAML or JSON; they beat environment files", collect)
    .option("-P, --parameter <name=value>", "one parameter's value; repeatable, and beats every file", collect)
    .option("--fetch-archives", "download the child blueprints that a Cloudify blueprint names by URL");
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** It goes into servers' shell scripts unquoted. */
function publicUrl(text: string): string {
  const isPlain = /^https?:\/\/[\w.:[\]-]+(\/[\w.~/-]*)?$/.test(text) && URL.canParse(text);
  if (isPlain) return text.replace(/\/+$/, "");
  throw new InvalidArgumentError(
    "Give an http or https URL with no query or login, such as https://hearth.example.com.",
  );
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function examples(...lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  hearth ${line}`).join("\n")}`;
}
