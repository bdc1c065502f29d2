import { randomUUID } from "node:crypto";
import { admit } from "./admit.ts";
import { backupKey, canBackUp, notBackedUp, startBackup } from "./backups.ts";
import { beginOperation } from "./begin-operation.ts";
import { changeStack, requireAwake, requireIdle } from "./change-stack.ts";
import { commit, launch } from "./commit.ts";
import type { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import type { Ports } from "./ports.ts";
import type { SnapshotRecord } from "./state.ts";

/** Records what the stack was last deployed from, and backs up each part that holds data. */
export function takeSnapshot(ports: Ports, rootId: string, name: string | undefined): Promise<SnapshotRecord> {
  return changeStack(ports, rootId, async (ledger) => {
    requireIdle(ledger);
    const { deployment, lastGoodDeployment } = ledger.root;
    if (deployment !== lastGoodDeployment || ledger.resources.all().some((record) => record.retired)) {
      throw new OperationError(
        "NotSupported",
        `The stack ${ledger.rootStack.name} is only partly deployed. Update it first.`,
      );
    }
    beginOperation(ledger, "SNAPSHOT", "act");
    const id = randomUUID();
    const backups = new Map<string, string>();
    for (const part of ledger.parts.all().filter(canBackUp)) {
      const owner = ledger.resources.get(part.owner);
      const backup = owner && startBackup(ledger, part, id);
      if (backup) backups.set(backupKey(ledger, owner, part.kind, part.name), backup.uid);
    }
    const snapshot = ledger.snapshots.put(id, {
      id,
      name,
      status: "IN_PROGRESS",
      reason: "",
      createdAt: ledger.now,
      deployment,
      backups,
    });
    return (await launch(ports, ledger)) && snapshot;
  });
}

/** An update to the snapshot's template, in which each part that was backed up is made again from its backup. */
export async function restoreSnapshot(ports: Ports, rootId: string, id: string): Promise<void> {
  await changeStack(ports, rootId, async (ledger) => {
    requireIdle(ledger);
    requireAwake(ledger);
    const snapshot = requireSnapshot(ledger, id);
    if (snapshot.status !== "COMPLETE")
      throw new OperationError("NotSupported", `The snapshot ${id} is not complete, so it cannot be restored.`);
    requireNothingLost(ledger, snapshot);
    beginOperation(ledger, "RESTORE", "deploy", { restoring: id });
    const { deployment } = await admit(
      ports,
      ledger,
      (await ports.deployments.get(rootId, snapshot.deployment)).bundle,
    );
    ledger.patchRoot({ deployment: await ports.deployments.put(rootId, deployment) });
    return launch(ports, ledger);
  });
}

export async function deleteSnapshot(ports: Ports, rootId: string, id: string): Promise<void> {
  await changeStack(ports, rootId, (ledger) => {
    const { backups } = requireSnapshot(ledger, id);
    requireIdle(ledger);
    if (backups.size === 0) {
      ledger.snapshots.remove(id);
      return commit(ports, ledger);
    }
    ledger.snapshots.patch(id, { status: "IN_PROGRESS", reason: "It is being deleted." });
    beginOperation(ledger, "SNAPSHOT", "act", { discarding: id });
    return launch(ports, ledger);
  });
}

/** A part that is made again from its backup would lose whatever the backup does not hold. */
function requireNothingLost(ledger: Ledger, { backups }: SnapshotRecord): void {
  for (const part of ledger.parts.all()) {
    const owner = ledger.resources.get(part.owner);
    const lost = notBackedUp(part);
    if (!owner || lost.length === 0 || !backups.has(backupKey(ledger, owner, part.kind, part.name))) continue;
    const message = `A restore would destroy ${lost.join(" and ")} of "${part.madeFor}", which no snapshot holds. Keep such data on a Volume.`;
    throw new OperationError("NotSupported", message);
  }
}

function requireSnapshot(ledger: Ledger, id: string): SnapshotRecord {
  const snapshot = ledger.snapshots.get(id);
  if (!snapshot) throw new OperationError("EntityNotFound", `The Snapshot (${id}) could not be found.`);
  return snapshot;
}
