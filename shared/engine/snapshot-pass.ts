import { describePart } from "./parts.ts";
import type { Run } from "./run.ts";
import { failOperation } from "./standing.ts";

/** Waits for a new snapshot's backups, or deletes an old one's. Says whether that is over. */
export function snapshotPass({ ledger, parts }: Run): boolean {
  const { discarding } = ledger.operation;
  const id = discarding ?? ledger.snapshots.all().find(({ status }) => status === "IN_PROGRESS")?.id ?? "";
  for (const backup of parts.ownedBy.get(id).filter(({ step }) => !step)) {
    const error = backup.outcome?.error;
    if (error) failOperation(ledger, `The ${describePart(backup)} for "${backup.madeFor}" failed: ${error}`);
    else if (discarding) parts.delete(backup);
  }
  return parts.ownedBy.get(id).every(({ step }) => !step);
}
