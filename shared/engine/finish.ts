import type { Ledger } from "./ledger.ts";
import { describeFailure, setResourceStanding, setStackStanding } from "./standing.ts";
import type { Action, OutputRecord, ResourceRecord, Status } from "./state.ts";
import { abandonSteps } from "./steps.ts";
import { deadlineAfter } from "./timing.ts";

/** Forgets how far the last operation, or the last direction of this one, had come. */
export function resetProgress(ledger: Ledger): void {
  ledger.visits.clear();
  abandonSteps(ledger);
  for (const { uid, outcome } of ledger.parts.all()) if (outcome) ledger.parts.patch(uid, { outcome: undefined });
}

/** Stops all work as soon as that is safe. */
export function stopOperation(ledger: Ledger, reason: string, rollBack: boolean): void {
  ledger.patchOperation({ failure: ledger.operation.failure ?? reason, stop: { at: ledger.now, rollBack } });
  abandonSteps(ledger);
}

export function finishComplete(ledger: Ledger): void {
  const { action, phase, discarding } = ledger.operation;
  const { id, deployment } = ledger.root;
  const fields = action === "DELETE" ? { deletedAt: ledger.now, outputs: [] } : {};
  if (discarding) ledger.snapshots.remove(discarding);
  else setStackStanding(ledger, id, { action, status: "COMPLETE" }, fields);
  if (action === "SUSPEND") ledger.patchRoot({ suspended: true });
  if (phase === "clean-up" && action !== "DELETE" && action !== "ROLLBACK")
    ledger.patchRoot({ lastGoodDeployment: deployment });
  endOperation(ledger, "COMPLETE", "Stack SNAPSHOT completed successfully");
}

/** Ends the operation as failed, or turns it into a rollback where one was asked for and there is a state to go back to. */
export function finishFailed(ledger: Ledger, outputs?: readonly OutputRecord[]): void {
  const { action, failure = "The operation could not go on.", stop, phase } = ledger.operation;
  failUnfinished(ledger, stop ? failure : "Stopped because another resource failed.");
  setStackStanding(ledger, ledger.root.id, { action, status: "FAILED", reason: failure }, outputs && { outputs });
  const { rollsBack, lastGoodDeployment } = ledger.root;
  // Once old resources are being deleted, there is no going back to them.
  const canRollBack =
    action === "CREATE" || (action === "UPDATE" && phase === "deploy" && lastGoodDeployment !== undefined);
  if (canRollBack && (stop?.rollBack ?? rollsBack)) beginRollback(ledger, action);
  else endOperation(ledger, "FAILED", failure);
}

function endOperation(ledger: Ledger, status: Status, reason: string): void {
  for (const snapshot of ledger.snapshots.all()) {
    if (snapshot.status === "IN_PROGRESS") ledger.snapshots.patch(snapshot.id, { status, reason });
  }
  ledger.visits.clear();
  ledger.patchRoot({ operation: undefined });
}

/** Everything goes, as in a delete. */
export function retireAll(ledger: Ledger): void {
  for (const { uid } of ledger.resources.all()) ledger.resources.patch(uid, { retired: true });
}

/** Gives a FAILED status to whatever is still in progress. A nested stack takes the reason of what failed inside it. */
export function failUnfinished(ledger: Ledger, reason: string): void {
  const fail = (record: ResourceRecord): string | undefined => {
    if (record.status !== "IN_PROGRESS") {
      return ledger.visits.get(record.uid)?.state === "failed" ? describeFailure(ledger, record) : undefined;
    }
    const cause = ledger.resourcesOf(record.nestedStackId).map(fail).find(Boolean);
    const failed = { status: "FAILED", reason: cause ?? reason } as const;
    const nested = ledger.stacks.get(record.nestedStackId);
    if (nested?.status === "IN_PROGRESS") setStackStanding(ledger, nested.id, { action: nested.action, ...failed });
    setResourceStanding(ledger, record.uid, { action: record.action, ...failed });
    return cause;
  };
  for (const { uid } of ledger.resources.all()) fail(ledger.resources.require(uid));
}

function beginRollback(ledger: Ledger, failed: Action): void {
  const { id, deployment, lastGoodDeployment, timeoutMinutes } = ledger.root;
  resetProgress(ledger);
  if (failed === "CREATE") retireAll(ledger);
  ledger.patchRoot({ deployment: lastGoodDeployment ?? deployment });
  ledger.patchOperation({
    action: "ROLLBACK",
    phase: failed === "CREATE" ? "clean-up" : "deploy",
    deadline: deadlineAfter(ledger.now, timeoutMinutes),
    failure: undefined,
    stop: undefined,
    // What the failed operation made is deleted, whatever it holds.
    keepData: false,
  });
  setStackStanding(
    ledger,
    id,
    { action: "ROLLBACK", status: "IN_PROGRESS" },
    failed === "CREATE" ? { outputs: [] } : {},
  );
}
