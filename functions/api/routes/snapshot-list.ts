import type { SnapshotRecord } from "../../../shared/engine/state.ts";
import { entityNotFound } from "../errors.ts";
import { addressedStack } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter } from "../request.ts";
import { snapshotView } from "../views/snapshot.ts";

export async function listSnapshots(request: ProjectRequest): Promise<Reply> {
  return { body: { snapshots: (await snapshotsOf(request)).map(snapshotView) } };
}

export async function showSnapshot(request: ProjectRequest): Promise<Reply> {
  const id = pathParameter(request, "snapshot");
  const snapshot = (await snapshotsOf(request)).find((one) => one.id === id);
  if (!snapshot) throw entityNotFound("Snapshot", id);
  return { body: { snapshot: snapshotView(snapshot) } };
}

/** Only a root stack has any. */
async function snapshotsOf(request: ProjectRequest): Promise<SnapshotRecord[]> {
  const { state, stack } = await addressedStack(request);
  return stack.parent ? [] : [...state.tables.snapshots.values()];
}
