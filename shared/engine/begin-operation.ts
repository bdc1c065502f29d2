import { randomUUID } from "node:crypto";
import { failUnfinished, resetProgress } from "./finish.ts";
import { Ledger } from "./ledger.ts";
import { addStack } from "./records.ts";
import { setStackStanding } from "./standing.ts";
import type { Action, Operation, RootRecord } from "./state.ts";
import { deadlineAfter } from "./timing.ts";

export type Settings = Pick<RootRecord, "tags" | "timeoutMinutes" | "rollsBack">;

export function newStackLedger(id: string, project: string, name: string, settings: Settings, now: number): Ledger {
  const { tags, timeoutMinutes, rollsBack } = settings;
  const root = {
    id,
    project,
    tags,
    timeoutMinutes,
    rollsBack,
    deployment: "",
    lastGoodDeployment: undefined,
    operation: undefined,
    serial: 0,
  };
  const ledger = new Ledger(undefined, root, now);
  addStack(ledger, { id, name, parent: undefined });
  return ledger;
}

/** Puts an operation on the ledger, in the place of any that is running. */
export function beginOperation(
  ledger: Ledger,
  action: Action,
  phase: Operation["phase"],
  options?: Pick<Operation, "keepData" | "restoring" | "discarding">,
): void {
  const { id, operation: running, timeoutMinutes } = ledger.root;
  if (running && !running.discarding) {
    const reason = `Cancelled by a ${action.toLowerCase()}.`;
    failUnfinished(ledger, reason);
    setStackStanding(ledger, id, { action: running.action, status: "FAILED", reason });
  }
  resetProgress(ledger);
  if (phase === "deploy")
    for (const [key, { pinned }] of [...ledger.lookups.rows]) if (!pinned) ledger.lookups.remove(key);
  ledger.patchRoot({
    operation: {
      ...options,
      id: randomUUID(),
      action,
      phase,
      deadline: deadlineAfter(ledger.now, timeoutMinutes),
      epoch: 1,
      epochStartedAt: ledger.now,
      epochSequence: ledger.sequence,
      idleEpochs: 0,
    },
  });
  if (options?.discarding) return;
  setStackStanding(ledger, id, { action, status: "IN_PROGRESS" }, ledger.base ? { updatedAt: ledger.now } : {});
}
