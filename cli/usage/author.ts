import type { Command } from "commander";
import { examples, withTemplate } from "./common.ts";

export function addAuthoringCommands(hearth: Command): void {
  withTemplate(hearth.command("validate"))
    .description("check a template, offline")
    .option("--json", "print the verdict and the diagnostics as JSON")
    .addHelpText("after", examples("validate app.yaml", "validate app.yaml -e production.yaml --json"))
    .action(async (file, options) => (await import("../commands/validate.ts")).validate(file, options));
}
