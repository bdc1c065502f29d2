import type { SnapshotRecord } from "../../../shared/engine/state.ts";
import { timeText, type View } from "./common.ts";

export function snapshotView({ id, name, status, reason, createdAt }: SnapshotRecord): View {
  return { id, name: name ?? null, status, status_reason: reason, data: null, creation_time: timeText(createdAt) };
}
