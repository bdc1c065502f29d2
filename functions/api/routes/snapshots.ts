import * as z from "zod";
import { deleteSnapshot, restoreSnapshot, takeSnapshot } from "../../../shared/engine/snapshots.ts";
import { addressedRoot } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter, readBody } from "../request.ts";
import { text } from "../schema.ts";
import { snapshotView } from "../views/snapshot.ts";

const snapshotFields = z.object({ name: text.max(255, "must have at most 255 characters.").nullish() });

export async function take(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  const name = request.event.body ? readBody(request, snapshotFields).name : undefined;
  return { body: snapshotView(await takeSnapshot(request.ports, stack.id, name ?? undefined)) };
}

export async function restore(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  await restoreSnapshot(request.ports, stack.id, pathParameter(request, "snapshot"));
  return { status: 202, body: { code: 202, title: "Accepted" } };
}

export async function remove(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  await deleteSnapshot(request.ports, stack.id, pathParameter(request, "snapshot"));
  return { status: 204 };
}
