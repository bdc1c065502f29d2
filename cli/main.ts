import { Command } from "commander";
import { EXIT, Failure, messageOf } from "./failure.ts";

const hearth = new Command("hearth");
hearth
  .command("serve")
  .option("--port <number>", "port on 127.0.0.1", Number, 8004)
  .option("--state <dir>", "folder that holds the stacks", ".hearth")
  .option("--sandbox", "use a simulated cloud")
  .action(async (options) => (await import("./commands/serve.ts")).serve(options));

try {
  await hearth.parseAsync();
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = error instanceof Failure ? error.exitCode : EXIT.failed;
}
