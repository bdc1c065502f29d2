import { type Command, Option } from "commander";
import { examples, withValues } from "./common.ts";

export function addAuthoringCommands(hearth: Command): void {
  withValues(hearth.command("validate"))
    .description("check templates, offline")
    .argument("<file...>", "templates, whose files are read too, or zips or CSARs")
    .option("--json", "print the verdict and the diagnostics as JSON")
    .addOption(new Option("--sarif", "print the diagnostics as SARIF 2.1.0, for code scanning").conflicts("json"))
    .addHelpText(
      "after",
      examples(
        "validate app.yaml",
        "validate app.yaml -e production.yaml --json",
        "validate templates/*.yaml --sarif > hearth.sarif",
      ),
    )
    .action(async (files, options) => (await import("../commands/validate.ts")).validate(files, options));

  withValues(hearth.command("graph"))
    .description("draw what depends on what, in a stack or a template")
    .argument("<stack|file>", "a stack's name or id, or a template, zip or CSAR, which needs no server")
    .addOption(new Option("--format <format>", "the graph's language").choices(["mermaid", "dot"]).default("mermaid"))
    .addOption(new Option("--json", "print the graph as JSON").conflicts("format"))
    .addHelpText("after", examples("graph app", "graph app.yaml --format dot | dot -Tsvg > app.svg"))
    .action(async (subject, options) => (await import("../commands/graph.ts")).graph(subject, options));
}
