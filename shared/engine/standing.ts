import { storedType } from "../resources/registry.ts";
import { maskEntries } from "../template/mask.ts";
import type { Ledger } from "./ledger.ts";
import { maskText } from "./secrets.ts";
import { shownId } from "./shown-id.ts";
import type { ResourceRecord, StackRecord, Standing } from "./state.ts";

// A status never changes without its event, and both go into the same journal entry.

export const STATE_CHANGED = "state changed";
const LONGEST_REASON = 4000;

export function setResourceStanding(
  ledger: Ledger,
  uid: string,
  standing: Standing,
  fields?: Partial<ResourceRecord>,
): ResourceRecord {
  const before = ledger.resources.require(uid);
  const record = { ...before, ...fields, ...standing };
  const reason = standing.reason === STATE_CHANGED ? STATE_CHANGED : presentable(ledger, record, standing.reason);
  const stored = ledger.resources.put(uid, reason === record.reason ? record : { ...record, reason });
  tell(ledger, stored, reason);
  return stored;
}

/** Records an event about a resource without changing its status. */
export function tell(ledger: Ledger, record: ResourceRecord, reason: string): void {
  const stack = ledger.stacks.require(record.stackId);
  ledger.events.push({
    time: ledger.now,
    stackId: stack.id,
    stackName: stack.name,
    ancestors: ancestorsOf(ledger, stack),
    resourceName: record.name,
    // As in Heat, the name stands in until there is an id. Clients tell from it which resource a nested stack is behind.
    physicalId: shownId(record) ?? record.physicalName,
    resourceType: record.type,
    action: record.action,
    status: record.status,
    reason,
    properties: maskEntries(record.properties, record.secretProperties),
  });
}

/** Heat's clients match the default reasons word for word. */
export function setStackStanding(
  ledger: Ledger,
  id: string,
  { action, status, reason }: Omit<Standing, "reason"> & { readonly reason?: string },
  fields?: Partial<StackRecord>,
): void {
  const usual = `Stack ${action} ${status === "IN_PROGRESS" ? "started" : "completed successfully"}`;
  const standing = { action, status, reason: shorten(reason ?? usual) };
  const stack = ledger.stacks.put(id, { ...ledger.stacks.require(id), ...fields, ...standing });
  ledger.events.push({
    time: ledger.now,
    stackId: id,
    stackName: stack.name,
    ancestors: ancestorsOf(ledger, stack),
    resourceName: stack.name,
    physicalId: id,
    resourceType: "OS::Heat::Stack",
    ...standing,
  });
}

/** Fails a resource, and with it the operation. */
export function failResource(ledger: Ledger, uid: string, action: Standing["action"], reason: string): void {
  const record = setResourceStanding(ledger, uid, { action, status: "FAILED", reason });
  ledger.visits.patch(uid, { state: "failed", wakeAt: undefined });
  failOperation(ledger, describeFailure(ledger, record));
}

/** The first failure is the cause, so it is the one that stays. */
export function failOperation(ledger: Ledger, reason: string): void {
  if (ledger.operation.failure === undefined) ledger.patchOperation({ failure: shorten(reason) });
}

export function describeFailure(ledger: Ledger, record: ResourceRecord): string {
  const path = ledger.pathOf(record).map((name) => `resources.${name}`);
  return `Resource ${record.action} failed: ${path.join(".")}: ${record.reason}`;
}

export function presentable(ledger: Ledger, record: ResourceRecord, text: string): string {
  return shorten(maskText(ledger, record, storedType(record.implementation)?.properties, text));
}

function shorten(text: string): string {
  return text.length > LONGEST_REASON ? `${text.slice(0, LONGEST_REASON)}…` : text;
}

function ancestorsOf(ledger: Ledger, { parent }: StackRecord): string[] {
  return parent ? [...ancestorsOf(ledger, ledger.stacks.require(parent.stackId)), parent.stackId] : [];
}
