import { compile } from "../dialects/compile.ts";
import type { Program } from "../template/blueprint.ts";
import { Problems, Refusal } from "../template/diagnostics.ts";
import { advance } from "./advance.ts";
import { commit } from "./commit.ts";
import { Ledger } from "./ledger.ts";
import type { Batch, Cursor, Deployment, Ports, Round } from "./ports.ts";
import { Run } from "./run.ts";
import type { PartRecord } from "./state.ts";
import { dueAt, foldReports } from "./steps.ts";
import { LONGEST_WAIT_MS, nextPollAt, retryDelayMs } from "./timing.ts";

const STEPS_PER_BATCH = 25;
const CREATES_PER_ROUND = 100;
const OTHER_STEPS_PER_ROUND = 2000;
// Step Functions fails an execution at 25,000 history events. The costs are rounded up, and the rest is for retries.
const HISTORY_BUDGET = 20_000;
const EVENTS_PER_ROUND = 12;
const EVENTS_PER_BATCH = 8;

/** An execution that another has taken over from lingers no longer than this. */
const LONGEST_SLEEP_MS = 60 * 60 * 1000;
const MOST_FAILURES = 10;

/** One round of an operation. A minute or so of trouble with the table, the bucket or the key is waited out. */
export async function schedule(ports: Ports, { failures = 0, ...cursor }: Cursor): Promise<Round> {
  try {
    return await round(ports, cursor);
  } catch (error) {
    if (failures >= MOST_FAILURES) throw error;
    ports.log("A round failed, and will be tried again", { stack: cursor.rootId, error });
    const next = { ...cursor, failures: failures + 1, historyEvents: cursor.historyEvents + EVENTS_PER_ROUND };
    return { next: "wait", batches: [], waitSeconds: retryDelayMs(next.failures) / 1000, cursor: next };
  }
}

/** Takes in the reports, advances, records that, and says what to do next. */
async function round(ports: Ports, cursor: Cursor): Promise<Round> {
  const { rootId } = cursor;
  const end: Round = { next: "end", batches: [], waitSeconds: 0, cursor };
  // The inbox is read first, so no message can be about a step that is newer than the state.
  const messages = await ports.inbox.read(rootId);
  const state = await ports.journal.load(rootId);
  const operation = state?.root.operation;
  if (!state || operation?.id !== cursor.operationId || operation.epoch !== cursor.epoch) return end;

  const ledger = Ledger.over(state, ports.now());
  if (cursor.historyEvents > HISTORY_BUDGET) {
    // The entry tells `resume` that this execution did not crash, though it may have done nothing but poll.
    ledger.patchOperation({ idleEpochs: 0 });
    await commit(ports, ledger);
    return end;
  }
  const claims = foldReports(ledger, messages);
  const deployment = await ports.deployments.get(rootId, state.root.deployment);
  const run = new Run(ledger, { ports, profile: deployment.profile, foreseen: deployment.foreseen });
  await advance(run, () => programOf(deployment));

  const again: Round = {
    ...end,
    next: "wait",
    cursor: { ...cursor, historyEvents: cursor.historyEvents + EVENTS_PER_ROUND },
  };
  if (ledger.revision > 0 && !(await commit(ports, ledger))) return again;
  if (!ledger.root.operation) return end;
  const spent = messages.map(({ key }) => key).filter((key) => !claims.has(key));
  if (spent.length > 0) await ports.inbox.remove(rootId, spent);
  // A rollback has begun, from another deployment.
  if (ledger.operation.action !== operation.action) return again;
  return dispatch(ledger, claims, again.cursor, ports.now());
}

function dispatch(ledger: Ledger, claims: ReadonlyMap<string, number>, cursor: Cursor, now: number): Round {
  const due: PartRecord[] = [];
  // Whatever else ends a wait, such as a signal or a cancel, starts a new execution.
  const { deadline, stop } = ledger.operation;
  let wakeAt = stop ? ledger.now + LONGEST_WAIT_MS : Math.min(deadline, ledger.now + LONGEST_SLEEP_MS);
  for (const part of ledger.parts.rows.values()) {
    if (!part.step) continue;
    const claimedAt = claims.get(part.step.id);
    // A worker of an earlier execution has the step. Its report wakes nobody, so it is polled for.
    const at =
      claimedAt === undefined ? dueAt(ledger, part, part.step, cursor.lastRoundAt) : nextPollAt(claimedAt, ledger.now);
    if (at <= ledger.now) due.push(part);
    else wakeAt = Math.min(wakeAt, at, ledger.now + LONGEST_WAIT_MS);
  }
  for (const visit of ledger.visits.rows.values()) {
    for (const at of [visit.wakeAt ?? 0, visit.deadline ?? 0]) if (at > ledger.now) wakeAt = Math.min(wakeAt, at);
  }

  const batches = toBatches(ledger.root.id, due);
  const historyEvents = cursor.historyEvents + batches.length * EVENTS_PER_BATCH;
  return {
    next: batches.length > 0 ? "work" : "wait",
    batches,
    waitSeconds: batches.length > 0 ? 0 : Math.max(0, Math.ceil((wakeAt - now) / 1000)),
    cursor: { ...cursor, historyEvents, lastRoundAt: ledger.now },
  };
}

/** Steps of one kind go together, so that their Describe calls can too. */
function toBatches(rootId: string, due: readonly PartRecord[]): Batch[] {
  const creates = due.filter(({ step }) => step?.action === "create").slice(0, CREATES_PER_ROUND);
  const others = due
    .filter(({ step }) => step?.action !== "create")
    .sort((a, b) => Number(a.step?.waitingFor !== undefined) - Number(b.step?.waitingFor !== undefined))
    .slice(0, OTHER_STEPS_PER_ROUND);
  const uids = [...creates, ...others].sort((a, b) => a.kind.localeCompare(b.kind)).map(({ uid }) => uid);
  return Array.from({ length: Math.ceil(uids.length / STEPS_PER_BATCH) }, (_, i) => ({
    rootId,
    parts: uids.slice(i * STEPS_PER_BATCH, (i + 1) * STEPS_PER_BATCH),
  }));
}

const programs = new WeakMap<Deployment, Program>();

async function programOf(deployment: Deployment): Promise<Program> {
  const problems = new Problems();
  const program = programs.get(deployment) ?? (await compile(deployment.bundle, problems));
  if (!program) throw new Refusal(problems.all);
  programs.set(deployment, program);
  return program;
}
