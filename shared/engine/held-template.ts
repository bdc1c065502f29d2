import type { HeldTemplate } from "../resources/context.ts";
import { type Problems, TemplateError } from "../template/diagnostics.ts";
import type { Expression } from "../template/expression.ts";
import { bindTemplate } from "./bind.ts";
import { stopOperation } from "./finish.ts";
import type { FrameSource } from "./frame.ts";
import type { Owner } from "./open-stack.ts";
import type { Run } from "./run.ts";
import type { ResourceRecord } from "./state.ts";
import { deadlineAfter } from "./timing.ts";

/** The stack for a template that a resource has in its properties. */
export async function bindHeld(
  run: Run,
  { frame: parent, definition, record }: Owner,
  { source, sourceFrom, parameters: values, parametersFrom }: HeldTemplate,
  stackId: string,
  problems: Problems,
): Promise<FrameSource> {
  const named = "text" in source ? { ...source, name: fileReadFor(definition.properties, sourceFrom) } : source;
  const template = parent.registry.read(named, record.name, problems);
  // Secrecy is known only for a property as a whole.
  const secret = record.secretProperties.includes(parametersFrom) ? [...values.keys()] : [];
  const bound = await bindTemplate(run, { stackId, template, values, secret }, problems);
  const registry = parent.registry.within(record.type, record.name, template.file);
  const allSecret = "text" in source && record.secretProperties.includes(sourceFrom);
  return { ...bound, stackId, parent, registry, problems, allSecret };
}

/** A nested stack has no operation of its own, so it is the root's that runs out of time. */
export function enforceTimeout(run: Run, owner: ResourceRecord, stackId: string, minutes: number | undefined): void {
  const { ledger } = run;
  if (run.rehearsal || !minutes || ledger.visits.get(stackId)?.state === "done") return;
  const visit = ledger.visits.require(owner.uid);
  const deadline = deadlineAfter(visit.startedAt, minutes);
  if (visit.deadline !== deadline) ledger.visits.patch(owner.uid, { deadline });
  if (ledger.now < deadline) return;
  const busy = ledger.resourcesOf(stackId).filter(({ status }) => status === "IN_PROGRESS");
  const names = busy.slice(0, 5).map(({ name }) => `"${name}"`);
  const where = names.length > 0 ? ` while working on ${names.join(", ")}` : "";
  const message = `The stack of "${ledger.pathOf(owner).join("/")}" timed out after ${minutes} min${where}. Raise its timeout if it needs longer.`;
  stopOperation(ledger, message, ledger.root.rollsBack);
  throw new TemplateError("TimedOut", message);
}

/** The name in `property: {get_file: NAME}`. */
function fileReadFor(properties: Expression, property: string): string | undefined {
  const call = properties.kind === "map" ? properties.entries.get(property) : undefined;
  if (call?.kind !== "call" || call.name !== "get_file" || call.argument.kind !== "literal") return undefined;
  return typeof call.argument.value === "string" ? call.argument.value : undefined;
}
