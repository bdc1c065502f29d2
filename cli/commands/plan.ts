import { stringifyJson } from "../../shared/template/json.ts";
import type { ValueMap } from "../../shared/template/value.ts";
import { ApiClient } from "../api-client.ts";
import { type Plan, VERDICTS } from "../api-types.ts";
import { explainRefusal, printDiagnostics, type Sources, withUserPath } from "../diagnostic-report.ts";
import { EXIT } from "../failure.ts";
import { type PackOptions, packFromDisk } from "../packer.ts";
import { hasChanges, printPlan } from "../plan-report.ts";
import { stdout } from "../terminal.ts";

const NO_PLAN = "There is no plan.";

interface PlanOptions extends PackOptions {
  readonly detailedExitcode?: boolean;
  readonly json?: boolean;
}

export async function plan(name: string, file: string, options: PlanOptions): Promise<void> {
  const { bundle, sources } = await explainRefusal(packFromDisk(file, options), new Map(), NO_PLAN);
  const api = ApiClient.fromEnvironment();
  const address = await api.lookUp(name);
  const request = address ? api.planUpdate(address, bundle) : api.planCreate(name, bundle);
  const planned = await explainRefusal(request, sources, NO_PLAN);
  if (options.json) {
    printAsJson(planned, address ? "update" : "create", sources);
  } else {
    printDiagnostics(planned.diagnostics, sources);
    printPlan(planned, stdout);
  }
  if (options.detailedExitcode && (!address || hasChanges(planned))) process.exitCode = EXIT.planHasChanges;
}

function printAsJson({ resources, diagnostics }: Plan, action: string, sources: Sources): void {
  const entries = (wanted: string): ValueMap[] =>
    resources.filter(({ verdict }) => verdict === wanted).map(({ raw }) => raw);
  const resource_changes = Object.fromEntries(VERDICTS.map((verdict) => [verdict, entries(verdict)]));
  const located = diagnostics.map((diagnostic) => ({ ...withUserPath(diagnostic, sources) }));
  stdout.line(stringifyJson({ action, resource_changes, diagnostics: located }, 2));
}
