import { createHash } from "node:crypto";
import type { Journal } from "../engine/ports.ts";
import type { StackRecord } from "../engine/state.ts";
import type { Tracked, Upload } from "./ports.ts";
import type { Result } from "./result.ts";

export function requestKeyOf({ key, sequencer }: Upload): string {
  return `upload-${createHash("sha256").update(`${sequencer} ${key}`).digest("hex")}`;
}

/**
 * What came of an upload's operation, or undefined if it never began. The journal is asked, not the state, since
 * others may have updated or deleted the stack by now.
 */
export async function outcomeOf(journal: Journal, upload: Tracked): Promise<Result | undefined> {
  if (!upload.attempt) return undefined;
  const { rootId, after } = upload.attempt;
  const requestKey = requestKeyOf(upload);
  let operationId: string | undefined;
  let stack: StackRecord | undefined;
  let failure: string | undefined;
  for await (const { root, changes, events } of journal.entries(rootId, after)) {
    if (root.requestKey === requestKey) operationId ??= root.operation?.id;
    if (!operationId) continue;
    stack = changes.stacks?.get(rootId) ?? stack;
    // A rollback, or a delete that cancels, takes the place of the failure in the stack's record at once.
    failure ??= events.find(({ physicalId, status }) => physicalId === rootId && status === "FAILED")?.reason;
    if (root.operation?.id === operationId) continue;
    return { status: failure === undefined ? "COMPLETE" : "FAILED", reason: failure ?? stack?.reason ?? "", stack };
  }
  return stack && { status: "IN_PROGRESS", reason: stack.reason, stack };
}
