import { partKind } from "../resources/registry.ts";
import type { Ledger } from "./ledger.ts";
import { addPart } from "./records.ts";
import { tell } from "./standing.ts";
import type { PartRecord, ResourceRecord } from "./state.ts";

// A backup is a part like any other, so it is journalled, tagged and found again. Its owner is a stack snapshot or,
// for the deletion policy Snapshot, the operation that is about to delete its source.

export function canBackUp(part: PartRecord): boolean {
  return (
    partKind(part.kind).backup !== undefined &&
    part.facts !== undefined &&
    ["ready", "unsettled"].includes(part.condition)
  );
}

/** What goes with a part even though it is backed up. */
export function notBackedUp({ kind, spec }: PartRecord): readonly string[] {
  return partKind(kind).notBackedUp?.(spec) ?? [];
}

export function startBackup(ledger: Ledger, source: PartRecord, owner: string): PartRecord | undefined {
  const kind = partKind(source.kind).backup;
  if (!kind || source.id === undefined) return undefined;
  return addPart(ledger, {
    kind: kind.name,
    name: source.uid,
    owner,
    madeFor: source.madeFor,
    spec: { sourceId: source.id },
    needs: [],
  });
}

/** Whether it belongs to a snapshot that still exists, or to the running operation. */
export function isWantedBackup(ledger: Ledger, { owner }: PartRecord): boolean {
  return owner === ledger.operation.id || ledger.snapshots.get(owner) !== undefined;
}

/** Takes the last copy of a part, which then leaves Hearth's care. Says whether the part may now be deleted. */
export function takeFinalBackup(
  ledger: Ledger,
  source: PartRecord,
  owner: ResourceRecord,
  taken: readonly PartRecord[],
): boolean {
  const backup = taken.find(({ name }) => name === source.uid) ?? startBackup(ledger, source, ledger.operation.id);
  if (!backup || backup.step) return false;
  if (backup.condition !== "ready") {
    const error = `Its snapshot failed, so it was not deleted. ${backup.outcome?.error ?? ""}`.trim();
    ledger.parts.patch(source.uid, { outcome: { action: "delete", error } });
    return false;
  }
  tell(ledger, owner, `Keeping ${partKind(backup.kind).label} ${backup.id}: its deletion policy is Snapshot.`);
  ledger.parts.remove(backup.uid);
  return true;
}

/** During a restore, the id of the backup that a resource's part is to be made from. */
export function backupToRestore(
  ledger: Ledger,
  resource: ResourceRecord,
  kind: string,
  name: string,
): string | undefined {
  const snapshot = ledger.snapshots.get(ledger.operation.restoring);
  return snapshot && ledger.parts.get(snapshot.backups.get(backupKey(ledger, resource, kind, name)))?.id;
}

/** By path, since the resource may have been replaced or removed since. */
export function backupKey(ledger: Ledger, resource: ResourceRecord, kind: string, name: string): string {
  return JSON.stringify([ledger.pathOf(resource), kind, name]);
}
