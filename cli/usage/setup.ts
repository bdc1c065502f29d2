import { type Command, Option } from "commander";
import { examples, wholeNumber, withValues } from "./common.ts";

export function addSetupCommands(hearth: Command): void {
  const profile = hearth
    .command("profile")
    .description("say what image, flavor and network names mean in this account")
    .addHelpText("after", examples("profile init app.yaml > profile.yaml", "profile set profile.yaml"));
  withValues(profile.command("init"))
    .description("draft the profile that some templates need, offline")
    .argument("<file...>", "templates, zips or CSARs")
    .option("--json", "print the draft as JSON, with null for each blank")
    .addHelpText(
      "after",
      examples("profile init app.yaml db.yaml > profile.yaml", "profile init app.yaml -e production.yaml"),
    )
    .action(async (files, options) => (await import("../commands/profile-init.ts")).initProfile(files, options));
  profile
    .command("get")
    .description("print the project's profile")
    .option("--json", "print it as JSON, which is the default")
    .addHelpText("after", examples("profile get > profile.json"))
    .action(async () => (await import("../commands/profile.ts")).getProfile());
  profile
    .command("set")
    .description("replace the project's profile")
    .argument("<file>", "the profile, in YAML or JSON")
    .option("--json", "print the saved profile as JSON")
    .addHelpText("after", examples("profile set profile.yaml"))
    .action(async (file, options) => (await import("../commands/profile.ts")).setProfile(file, options));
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
    .option("--json", "print what was saved as JSON, without the value")
    .addHelpText("after", examples("secret set agent_key --file key.pem", "secret set db_password < password.txt"))
    .action(async (name, value, options) => (await import("../commands/secret.ts")).setSecret(name, value, options));
  secret
    .command("get")
    .description("print a secret's value")
    .argument(...name)
    .option("--json", "print the secret as JSON")
    .addHelpText("after", examples("secret get agent_key"))
    .action(async (name, options) => (await import("../commands/secret.ts")).getSecret(name, options));
  secret
    .command("list")
    .description("list the project's secrets, without their values")
    .option("--json", "print the list as JSON")
    .addHelpText("after", examples("secret list"))
    .action(async (options) => (await import("../commands/secret.ts")).listSecrets(options));
  secret
    .command("delete")
    .description("remove a secret")
    .argument(...name)
    .option("--json", "print what was deleted as JSON")
    .addHelpText("after", examples("secret delete agent_key"))
    .action(async (name, options) => (await import("../commands/secret.ts")).deleteSecret(name, options));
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
    .addHelpText("after", examples("token create --role reader --ttl 3600"))
    .action(async (options) => (await import("../commands/token.ts")).createToken(options));
  token
    .command("list")
    .description("list a project's tokens that have not expired")
    .option(...project)
    .option("--json", "print the tokens as JSON")
    .addHelpText("after", examples("token list --project shop"))
    .action(async (options) => (await import("../commands/token.ts")).listTokens(options));
  token
    .command("revoke")
    .description("end a token at once")
    .argument("<id>", 'its id, from "hearth token list"')
    .option("--json", "print what was revoked as JSON")
    .addHelpText("after", examples("token revoke ID"))
    .action(async (id, options) => (await import("../commands/token.ts")).revokeToken(id, options));
}
