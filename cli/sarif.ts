import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../package.json" with { type: "json" };
import type { Diagnostic, Severity } from "../shared/template/diagnostics.ts";
import { type Sources, withUserPath } from "./diagnostic-report.ts";

/** What is unsupported does not fail `validate`, so it should not fail a pull request's check either. */
const LEVELS: Record<Severity, string> = { error: "error", unsupported: "warning", warning: "note" };

const MEANINGS: Record<Severity, string> = {
  error: "The template is not valid, and Hearth refuses to deploy it.",
  unsupported: "The template is valid, but Hearth cannot deploy this part of it on AWS.",
  warning: "Hearth deploys the template, but perhaps not as its author meant.",
};

interface Findings {
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: Sources;
}

/** A SARIF 2.1.0 log of one run. A fault in a file that several templates use is in it once. */
export function toSarif(reports: readonly Findings[]): object {
  const rules = new Map<string, object>();
  const results = new Map<string, object>();
  for (const { diagnostics, sources } of reports) {
    for (const diagnostic of diagnostics) {
      const { code, severity, message, file, line, column } = withUserPath(diagnostic, sources);
      const uri = uriOf(file);
      // A diagnostic points at one character.
      const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
      if (!rules.has(code)) rules.set(code, ruleOf(diagnostic));
      results.set(JSON.stringify([uri, line, column, message]), {
        ruleId: code,
        level: LEVELS[severity],
        // Single braces would be placeholders.
        message: { text: message.replace(/[{}]/g, "$&$&") },
        locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
      });
    }
  }
  const driver = { name: "Hearth", semanticVersion: manifest.version, rules: [...rules.values()] };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results: [...results.values()] }],
  };
}

function ruleOf({ code, severity }: Diagnostic): object {
  const title = code.replace(/(?<=[a-z\d])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return {
    id: code,
    shortDescription: { text: title },
    fullDescription: { text: `${title}. ${MEANINGS[severity]}` },
    help: { text: 'Run "hearth validate" on the template to see the line and what to try.' },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** Code scanning takes a relative URI from the repository's root, which is where CI runs commands. */
function uriOf(file: string): string {
  const path = relative(".", file);
  const steps = path.split(sep);
  return steps[0] === ".." || isAbsolute(path) ? pathToFileURL(file).href : steps.map(encodeURIComponent).join("/");
}
