import { CloudError } from "../cloud/cloud-error.ts";
import type { Program } from "../template/blueprint.ts";
import { Refusal, TemplateError } from "../template/diagnostics.ts";
import { actPass, summariseDrift } from "./act.ts";
import { cleanUpPass, tidyUp } from "./clean-up.ts";
import { deployPass } from "./deploy.ts";
import { finishComplete, finishFailed, stopOperation } from "./finish.ts";
import type { Frame } from "./frame.ts";
import type { Ledger } from "./ledger.ts";
import { openRoot } from "./open-stack.ts";
import { evaluateOutputs } from "./outputs.ts";
import { describePart } from "./parts.ts";
import type { Run } from "./run.ts";
import { snapshotPass } from "./snapshot-pass.ts";
import { failOperation } from "./standing.ts";
import { DRAIN_MS } from "./timing.ts";

/**
 * Does all that can be done without the cloud or the clock: begins the steps that are due, and ends the operation if
 * nothing is left. It returns with the operation over, or with something to wait for, and never with neither.
 */
export async function advance(run: Run, program: () => Promise<Program>): Promise<void> {
  const { ledger } = run;
  const { deadline, stop, action } = ledger.operation;
  if (!stop && ledger.now >= deadline) stopOperation(ledger, timeoutReason(ledger), ledger.root.rollsBack);
  if (ledger.operation.stop) return drain(ledger, ledger.operation.stop.at);

  let root: Frame | undefined;
  if (ledger.operation.phase === "deploy") {
    root = await tryToOpen(run, program);
    const frame = root;
    if (frame && (await settle(run, () => deployPass(run, frame))) && ledger.operation.failure === undefined) {
      ledger.stacks.patch(frame.stackId, { outputs: evaluateOutputs(run, frame) });
      ledger.patchOperation({ phase: "clean-up" });
      root = undefined;
    }
  }
  const isComplete = ledger.operation.phase !== "deploy" && (await settle(run, async () => laterPass(run)));
  if (run.rehearsal || run.isWaiting) return;

  tidyUp(run);
  if (run.isWaiting) return;
  if (action === "CHECK") summariseDrift(run);
  if (!isComplete) failOperation(ledger, stuckReason(run, action));
  if (ledger.operation.failure === undefined) finishComplete(ledger);
  else finishFailed(ledger, root && evaluateOutputs(run, root));
}

function laterPass(run: Run): Promise<boolean> | boolean {
  const { action } = run.ledger.operation;
  if (action === "SUSPEND" || action === "RESUME" || action === "CHECK") return actPass(run, action);
  return action === "SNAPSHOT" ? snapshotPass(run) : cleanUpPass(run);
}

/** Repeats a pass until it reports completion, or changes nothing. */
async function settle(run: Run, pass: () => Promise<boolean>): Promise<boolean> {
  const { ledger } = run;
  for (;;) {
    const { revision } = ledger;
    const wasStalled = run.stalled;
    if (await pass()) return true;
    const letOneGo = wasStalled && !run.stalled;
    run.stalled = false;
    if (ledger.revision !== revision || letOneGo) continue;
    if (wasStalled || run.isWaiting || ledger.operation.failure !== undefined) return false;
    run.stalled = true;
  }
}

async function tryToOpen(run: Run, program: () => Promise<Program>): Promise<Frame | undefined> {
  try {
    return await openRoot(run, await program());
  } catch (error) {
    const isFinal =
      error instanceof Refusal ||
      error instanceof TemplateError ||
      (error instanceof CloudError && error.outcome === "refused");
    if (!isFinal || run.rehearsal) throw error;
    failOperation(run.ledger, error.message);
    return undefined;
  }
}

function drain(ledger: Ledger, stoppedAt: number): void {
  if (ledger.now >= stoppedAt + DRAIN_MS || !ledger.parts.all().some((part) => part.step)) finishFailed(ledger);
}

function timeoutReason(ledger: Ledger): string {
  const slow = ledger.parts.all().find((part) => part.step?.waitingFor);
  const busy = ledger.resources.all().filter((record) => record.status === "IN_PROGRESS" && !record.nestedStackId);
  const names = busy.slice(0, 5).map((record) => `"${ledger.pathOf(record).join("/")}"`);
  const paused = busy.find(({ uid }) => ledger.visits.get(uid)?.pausedAt);
  const detail =
    ledger.resources.get(slow?.owner)?.reason ??
    (slow ? `The ${describePart(slow)} is not ready.` : paused && `${paused.reason}.`);
  const where = names.length > 0 ? ` while working on ${names.join(", ")}` : "";
  return `Timed out${where}. ${detail ? `${detail} ` : ""}Raise timeout_mins if it needs longer.`;
}

function stuckReason(run: Run, action: string): string {
  for (const record of run.retiredResources) {
    for (const part of run.parts.ownedBy.get(record.uid)) {
      const [holder] = run.parts.dependants.get(part.uid);
      if (holder)
        return `Cannot delete "${part.madeFor}": the ${describePart(holder)} of "${holder.madeFor}" still needs it.`;
    }
  }
  return `The ${action.toLowerCase()} has resources left, but none of them can go on.`;
}
