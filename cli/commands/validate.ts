import { validate as check } from "../../shared/engine/validate.ts";
import { type Diagnostic, Refusal, type Severity } from "../../shared/template/diagnostics.ts";
import { printDiagnostics, type Sources, withUserPath } from "../diagnostic-report.ts";
import { EXIT } from "../failure.ts";
import { FileFailure } from "../files.ts";
import { type PackOptions, packFromDisk } from "../packer.ts";
import { toSarif } from "../sarif.ts";
import { count, printable, stdout } from "../terminal.ts";

interface ValidateOptions extends PackOptions {
  readonly json?: boolean;
  readonly sarif?: boolean;
}

interface Report {
  readonly file: string;
  readonly dialect: string | null;
  readonly resources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: Sources;
}

export async function validate(files: readonly string[], options: ValidateOptions): Promise<void> {
  const isForPeople = !options.json && !options.sarif;
  const reports: Report[] = [];
  for (const file of files) {
    const report = await examine(file, options, isForPeople && files.length === 1);
    reports.push(report);
    if (!isForPeople) continue;
    printDiagnostics(report.diagnostics, report.sources);
    stdout.line(printable(`${file} ${verdict(report)}.`));
  }
  const validCount = reports.filter(isValid).length;
  if (validCount < files.length) process.exitCode = EXIT.failed;
  if (!isForPeople) stdout.line(JSON.stringify(options.sarif ? toSarif(reports) : toJson(reports), null, 2));
  else if (files.length > 1) stdout.line(`\n${validCount} of ${files.length} files are valid.`);
}

function toJson(reports: readonly Report[]): object {
  const [first, ...others] = reports;
  if (first && others.length === 0) return jsonOf(first);
  return { valid: reports.every(isValid), files: reports.map((report) => ({ file: report.file, ...jsonOf(report) })) };
}

function jsonOf(report: Report): object {
  const { dialect, resources, diagnostics, sources } = report;
  const located = diagnostics.map((diagnostic) => withUserPath(diagnostic, sources));
  return { valid: isValid(report), dialect, resources, diagnostics: located };
}

function isValid(report: Report): boolean {
  return tally(report, "error") === 0;
}

async function examine(file: string, options: ValidateOptions, failsIfUnread: boolean): Promise<Report> {
  try {
    const { bundle, sources } = await packFromDisk(file, options);
    const { program, resources, diagnostics } = await check(bundle);
    return { file, dialect: program?.template.dialect ?? null, resources, diagnostics, sources };
  } catch (error) {
    const unread = { file, dialect: null, resources: [], sources: new Map() };
    if (error instanceof Refusal) return { ...unread, diagnostics: error.diagnostics };
    if (error instanceof FileFailure && !failsIfUnread) return { ...unread, diagnostics: [error.diagnostic] };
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
