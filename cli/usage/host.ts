import { type Command, InvalidArgumentError } from "commander";
import { examples, wholeNumber } from "./common.ts";

export function addHostCommands(hearth: Command, examplesFolder: string): void {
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
    .action(async (options) => (await import("../commands/serve.ts")).serve(options));

  hearth
    .command("demo")
    .description("deploy an example on a simulated cloud; needs no account")
    .addHelpText("after", examples("demo"))
    .action(async () => (await import("../commands/demo.ts")).demo(examplesFolder));
}

/** It goes into servers' shell scripts unquoted. */
function publicUrl(text: string): string {
  const isPlain = /^https?:\/\/[\w.:[\]-]+(\/[\w.~/-]*)?$/.test(text) && URL.canParse(text);
  if (isPlain) return text.replace(/\/+$/, "");
  throw new InvalidArgumentError(
    "Give an http or https URL with no query or login, such as https://hearth.example.com.",
  );
}
