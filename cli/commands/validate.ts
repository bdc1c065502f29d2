import { validate as check } from "../../shared/engine/validate.ts";
import { type Diagnostic, Refusal, type Severity } from "../../shared/template/diagnostics.ts";
import { printDiagnostics, type Sources, withUserPath } from "../diagnostic-report.ts";
import { EXIT } from "../failure.ts";
import { FileFailure } from "../files.ts";
import { type PackOptions, packFromDisk } from "../packer.ts";
import { count, printable, stdout } from "../terminal.ts";

interface ValidateOptions extends PackOptions {
  readonly json?: boolean;
}

interface Report {
  readonly dialect: string | null;
  readonly resources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: Sources;
}

export async function validate(file: string, options: ValidateOptions): Promise<void> {
  const report = await examine(file, options);
  const { dialect, resources, diagnostics, sources } = report;
  const valid = tally(report, "error") === 0;
  if (!valid) process.exitCode = EXIT.failed;
  if (options.json) {
    const located = diagnostics.map((diagnostic) => withUserPath(diagnostic, sources));
    stdout.line(JSON.stringify({ valid, dialect, resources, diagnostics: located }, null, 2));
  } else {
    printDiagnostics(diagnostics, sources);
    stdout.line(printable(`${file} ${verdict(report)}.`));
  }
}

async function examine(file: string, options: ValidateOptions): Promise<Report> {
  try {
    const { bundle, sources } = await packFromDisk(file, options);
    const { program, resources, diagnostics } = await check(bundle);
    return { dialect: program?.template.dialect ?? null, resources, diagnostics, sources };
  } catch (error) {
    const unread = { dialect: null, resources: [], sources: new Map() };
    if (error instanceof Refusal) return { ...unread, diagnostics: error.diagnostics };
    if (error instanceof FileFailure && options.json) return { ...unread, diagnostics: [error.diagnostic] };
    throw error;
  }
}

function verdict(report: Report): string {
  const [errors, unsupported, warnings] = [
    tally(report, "error"),
    tally(report, "unsupported"),
    tally(report, "warning"),
  ];
  const alsoWarnings = warnings > 0 ? `, ${count(warnings, "warning")}` : "";
  if (errors > 0) return `is not valid: ${count(errors, "error")}${alsoWarnings}`;
  if (unsupported > 0)
    return `is valid, but cannot be deployed: ${count(unsupported, "unsupported feature")}${alsoWarnings}`;
  return `is valid: ${count(report.resources.length, "resource")}${alsoWarnings}`;
}

function tally({ diagnostics }: Report, severity: Severity): number {
  return diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
}
