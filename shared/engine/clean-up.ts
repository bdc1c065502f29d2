import { storedType } from "../resources/registry.ts";
import { isWantedBackup } from "./backups.ts";
import { pausesAt } from "./hooks.ts";
import { describePart } from "./parts.ts";
import { isDue, prepareResource } from "./perform.ts";
import { addVisit } from "./records.ts";
import type { Run } from "./run.ts";
import {
  failOperation,
  failResource,
  presentable,
  STATE_CHANGED,
  setResourceStanding,
  setStackStanding,
  tell,
} from "./standing.ts";
import type { PartRecord, ResourceRecord } from "./state.ts";
import { newStep } from "./steps.ts";

/**
 * One pass at deleting what is not wanted: retired resources, dependants first, and parts that no resource uses.
 * A failure stops only what has to wait for it. Says whether all is gone.
 */
export async function cleanUpPass(run: Run): Promise<boolean> {
  const { ledger } = run;
  releaseRetained(run);
  const followers = new Map(run.retiredResources.map(({ uid }): [string, string[]] => [uid, []]));
  for (const { uid, follows } of run.retiredResources) {
    for (const leader of follows) followers.get(leader)?.push(uid);
  }
  const isFree = ({ uid }: ResourceRecord): boolean =>
    !followers.get(uid)?.some((follower) => ledger.resources.get(follower)) || run.isImpatientWith(uid);
  await deleteResources(
    run,
    run.retiredResources.filter(({ stackId }) => !ledger.ownerOf(stackId)?.retired),
    isFree,
  );
  deleteUnusedParts(run);
  return run.retiredResources.length === 0 && !run.isWaiting;
}

/** Looks for, and deletes, the duplicates of parts whose create once had an unknown outcome. */
export function tidyUp({ ledger }: Run): void {
  for (const { uid, uncertainSince, step, outcome } of ledger.parts.all()) {
    if (uncertainSince !== undefined && !step && outcome?.action !== "tidy" && outcome?.action !== "delete") {
      ledger.parts.patch(uid, { step: newStep(ledger, uid, "tidy") });
    }
  }
}

async function deleteResources(
  run: Run,
  records: ResourceRecord[],
  isFree: (record: ResourceRecord) => boolean,
): Promise<void> {
  const { ledger } = run;
  // Newest first is nearly the reverse of dependency order, so one pass does most of the work.
  for (const record of records.sort((a, b) => Number(b.uid) - Number(a.uid))) {
    if (record.action === "INIT") {
      ledger.resources.remove(record.uid);
      continue;
    }
    if (ledger.visits.get(record.uid)?.purpose !== "delete" && isFree(record)) beginDelete(run, record);
    const visit = ledger.visits.get(record.uid);
    if (visit?.purpose !== "delete" || !isDue(run, visit) || pausesAt(ledger, record.uid, "pre")) continue;
    if (isKept(run, record) || (await prepareResource(run, record.uid, storedType(record.implementation)))) {
      ledger.resources.patch(record.uid, { parts: [] });
      await deleteResources(run, ledger.resourcesOf(record.nestedStackId), isFree);
      endDelete(run, record);
    }
  }
}

function beginDelete({ ledger, rehearsal }: Run, { uid, nestedStackId, hooks }: ResourceRecord): void {
  addVisit(ledger, uid, "delete", rehearsal ? [] : hooks?.filter((hook) => hook.endsWith("-delete")));
  setResourceStanding(ledger, uid, { action: "DELETE", status: "IN_PROGRESS", reason: STATE_CHANGED });
  if (nestedStackId) setStackStanding(ledger, nestedStackId, { action: "DELETE", status: "IN_PROGRESS" });
}

function endDelete(run: Run, record: ResourceRecord): void {
  const { ledger } = run;
  const { uid, nestedStackId } = record;
  const remaining = run.parts.ownedBy.get(uid);
  const error = remaining.map(deleteError).find(Boolean);
  if (error && !remaining.some((part) => part.step)) failResource(ledger, uid, "DELETE", error);
  if (remaining.length > 0 || ledger.resourcesOf(nestedStackId).length > 0 || pausesAt(ledger, uid, "post")) return;
  if (nestedStackId)
    setStackStanding(ledger, nestedStackId, { action: "DELETE", status: "COMPLETE" }, { deletedAt: ledger.now });
  const reason = isKept(run, record) ? "Left in place, and no longer part of the stack." : STATE_CHANGED;
  setResourceStanding(ledger, uid, { action: "DELETE", status: "COMPLETE", reason });
  ledger.resources.remove(uid);
  ledger.visits.remove(uid);
  if (nestedStackId) ledger.stacks.remove(nestedStackId);
}

function deleteUnusedParts(run: Run): void {
  const { ledger, parts } = run;
  for (const part of ledger.parts.all().reverse()) {
    if (
      part.step ||
      isWantedBackup(ledger, part) ||
      run.users.count(part.uid) > 0 ||
      parts.dependants.count(part.uid) > 0
    )
      continue;
    const owner = ledger.resources.get(part.owner);
    const error = deleteError(part);
    if (!error) parts.delete(part);
    else if (!owner?.retired) {
      const reason = owner ? presentable(ledger, owner, error) : error;
      failOperation(ledger, `Could not delete ${describePart(part)}, made for "${part.madeFor}": ${reason}`);
    }
  }
}

function deleteError({ outcome }: PartRecord): string | undefined {
  return outcome?.action === "delete" ? outcome.error : undefined;
}

/** Whether it, or a stack that it is nested in, is to outlive Hearth's record of it. */
function isKept(run: Run, record: ResourceRecord): boolean {
  const owner = run.ledger.ownerOf(record.stackId);
  return record.external || record.deletionPolicy === "Retain" || (owner?.retired === true && isKept(run, owner));
}

/** Forgets the parts that a deletion policy keeps, and with them the unwanted parts that they cannot do without. */
function releaseRetained(run: Run): void {
  const { ledger, parts } = run;
  const isUnwanted = (part: PartRecord): boolean => run.users.get(part.uid).every((user) => user.retired);
  const isRetained = (part: PartRecord): boolean =>
    parts.isRetained(part) || (part.id !== undefined && run.users.get(part.uid).some((user) => isKept(run, user)));
  const kept = new Set(ledger.parts.all().filter((part) => !part.step && isRetained(part) && isUnwanted(part)));
  for (const part of kept) {
    for (const needed of part.needs.flatMap((uid) => ledger.parts.get(uid) ?? []))
      if (isUnwanted(needed)) kept.add(needed);
  }
  for (const part of kept) {
    const teller = ledger.resources.get(part.owner) ?? run.users.get(part.uid)[0];
    const why = isRetained(part) ? "its deletion policy is Retain" : "a retained resource needs it";
    if (teller) tell(ledger, teller, `Keeping ${describePart(part)}: ${why}.`);
    run.rehearsal?.spared.set(part.uid, "kept");
    ledger.parts.remove(part.uid);
  }
}
