import { partKind, storedType } from "../resources/registry.ts";
import { describePart } from "./parts.ts";
import { isDue, prepareResource } from "./perform.ts";
import { addVisit } from "./records.ts";
import type { Run } from "./run.ts";
import { failOperation, failResource, STATE_CHANGED, setResourceStanding, setStackStanding } from "./standing.ts";
import type { PartRecord, ResourceRecord } from "./state.ts";
import { newStep } from "./steps.ts";

const ACTS = {
  SUSPEND: { purpose: "suspend", step: "suspend" },
  RESUME: { purpose: "resume", step: "resume" },
  CHECK: { purpose: "check", step: "observe" },
} as const;

export type Act = keyof typeof ACTS;

/** One pass of a suspend (dependants first), a resume (dependencies first) or a check (all at once). */
export async function actPass(run: Run, act: Act): Promise<boolean> {
  const { ledger } = run;
  const records = ledger.resources.all().filter(exists);
  const leaders = new Map(records.map(({ uid }): [string, string[]] => [uid, []]));
  for (const { uid, follows } of act === "CHECK" ? [] : records) {
    for (const other of follows.filter((one) => leaders.has(one))) {
      if (act === "RESUME") leaders.get(uid)?.push(other);
      else leaders.get(other)?.push(uid);
    }
  }
  const hasEnded = (uid: string): boolean => (ledger.visits.get(uid)?.state ?? "running") !== "running";
  for (const record of act === "SUSPEND" ? records.toReversed() : records) {
    const { uid } = record;
    const owner = ledger.ownerOf(record.stackId);
    const isNext = (!owner || ledger.visits.get(owner.uid)) && !ledger.visits.get(uid);
    if (isNext && (leaders.get(uid)?.every(hasEnded) || run.isImpatientWith(uid))) begin(run, record, act);
    const visit = ledger.visits.get(uid);
    if (!visit || !isDue(run, visit)) continue;
    if (act !== "CHECK" && !(await prepareResource(run, uid, storedType(record.implementation)))) continue;
    const members = ledger.resourcesOf(record.nestedStackId).filter(exists);
    const parts = stepParts(run, record.parts, act);
    if (parts.every((part) => !part.step) && members.every((member) => hasEnded(member.uid)))
      end(run, record, act, parts);
  }
  const strays = act === "CHECK" ? stepParts(run, strayParts(run), act) : [];
  return records.every(({ uid }) => hasEnded(uid)) && strays.every((part) => !part.step);
}

/** Those left by an operation that failed. The next update builds on them, so it must know if they have gone. */
function strayParts({ ledger, users }: Run): string[] {
  return ledger.parts
    .all()
    .filter(({ uid, owner }) => (owner === undefined || ledger.resources.get(owner)) && !users.get(uid).some(exists))
    .map(({ uid }) => uid);
}

/** A stack's check names all that has drifted, not just the first. */
export function summariseDrift({ ledger }: Run): void {
  const findings = ledger.resources.all().flatMap((record) => {
    const hasDrifted = !record.nestedStackId && ledger.visits.get(record.uid)?.state === "failed";
    if (!hasDrifted && !wasNeverMade(record)) return [];
    const reason = hasDrifted ? record.reason : "It was never made.";
    return `resources.${ledger.pathOf(record).join(".resources.")}: ${reason}`;
  });
  if (findings.length === 0) return;
  ledger.patchOperation({ failure: undefined });
  failOperation(ledger, `The cloud differs from the stack; an update repairs it. ${findings.join(" ")}`);
}

function exists({ retired, physicalId }: ResourceRecord): boolean {
  return !retired && physicalId !== undefined;
}

function wasNeverMade({ retired, physicalId, action, status }: ResourceRecord): boolean {
  return !retired && physicalId === undefined && (action === "INIT" || status === "FAILED");
}

function begin({ ledger }: Run, { uid, nestedStackId }: ResourceRecord, action: Act): void {
  addVisit(ledger, uid, ACTS[action].purpose);
  setResourceStanding(ledger, uid, { action, status: "IN_PROGRESS", reason: STATE_CHANGED });
  if (nestedStackId) setStackStanding(ledger, nestedStackId, { action, status: "IN_PROGRESS" });
}

/** Begins the step on each part that has yet to have it. One that is shared has it once. */
function stepParts({ ledger }: Run, uids: readonly string[], act: Act): PartRecord[] {
  const { step } = ACTS[act];
  const parts = uids
    .flatMap((uid) => ledger.parts.get(uid) ?? [])
    .filter(({ kind, id }) => id !== undefined && partKind(kind)[step]);
  return parts.map((part) => {
    if (part.step || part.outcome) return part;
    // Should the resume never come, the next update starts it again.
    const condition = act === "SUSPEND" && part.condition === "ready" ? "unsettled" : part.condition;
    return ledger.parts.patch(part.uid, { condition, step: newStep(ledger, part.uid, step) });
  });
}

function end({ ledger }: Run, record: ResourceRecord, action: Act, parts: readonly PartRecord[]): void {
  const { uid, nestedStackId } = record;
  const unmade = record.parts.flatMap((one) => ledger.parts.get(one) ?? []).filter(({ id }) => id === undefined);
  const faults = [
    ...(action === "CHECK" && record.unhealthy ? ["It is marked unhealthy."] : []),
    ...(action === "CHECK" ? unmade : []).map((part) => `The ${describePart(part)} was never made.`),
    ...parts.flatMap((part) => faultOf(part, action)),
    ...ledger
      .resourcesOf(nestedStackId)
      .flatMap((member) =>
        ledger.visits.get(member.uid)?.state === "failed" ? `${member.name}: ${member.reason}` : [],
      ),
  ];
  const reason = faults.length > 0 ? faults.join(" ") : undefined;
  if (nestedStackId)
    setStackStanding(ledger, nestedStackId, { action, status: reason ? "FAILED" : "COMPLETE", reason });
  if (reason) {
    failResource(ledger, uid, action, reason);
    return;
  }
  ledger.visits.patch(uid, { state: "done" });
  setResourceStanding(ledger, uid, { action, status: "COMPLETE", reason: STATE_CHANGED });
}

function faultOf(part: PartRecord, action: Act): string[] {
  if (part.condition === "missing") return [`The ${describePart(part)} is missing.`];
  const error = part.outcome?.error;
  if (!error) return [];
  return [action === "CHECK" && !part.outcome?.code ? `The ${describePart(part)} has changed: ${error}.` : error];
}
