import { COUNTED } from "../log.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports.ts";
import type { Operation, State } from "./state.ts";
import { hasEnded } from "./steps.ts";

/** Appends a ledger's changes and brings the catalog up to date. Undefined if another writer got there first. */
export async function commit(ports: Ports, ledger: Ledger): Promise<State | undefined> {
  const state = await ports.journal.append(ledger.base, ledger.toEntry());
  if (state) logEnd(ports, ledger);
  if (state && (ledger.stacks.changes.has(state.root.id) || !state.root.operation)) {
    // The entry stands and the pending mark is still there, so the operation goes on and `resume` makes up for this.
    await updateCatalog(ports, state).catch((error: unknown) =>
      ports.log("A status change was left to resume", { stack: state.root.id, error }),
    );
  }
  return state;
}

function logEnd({ log }: Ports, { base, root, rootStack }: Ledger): void {
  const ended = base?.root.operation;
  if (!ended || root.operation) return;
  const { action, status } = rootStack;
  const hasFailed = !ended.discarding && (status === "FAILED" || action === "ROLLBACK");
  const fields = { stack: root.id, operation: ended.id, status: `${action}_${status}` };
  log(hasFailed ? COUNTED.OperationsFailed : "An operation ended", fields);
}

/** Safe to repeat. The pending mark goes last, so `resume` repeats whatever a crash cut short. */
export async function updateCatalog(ports: Ports, state: State): Promise<void> {
  const { catalog, statusFeed } = ports;
  const { sequence, root, tables } = state;
  const stack = tables.stacks.get(root.id);
  if (!stack) return;
  // The name is free before a listing can show the stack as deleted.
  if (stack.deletedAt !== undefined) await catalog.release(root.project, stack.name, root.id);
  await catalog.putHead({ sequence, project: root.project, tags: root.tags, stack });
  await statusFeed.catchUp(root);
  if (root.operation) return;
  await sweepInbox(ports, state);
  await catalog.clearPending(root.id, sequence);
}

async function sweepInbox({ inbox }: Ports, state: State): Promise<void> {
  const spent = (await inbox.read(state.root.id)).map(({ key }) => key).filter((key) => hasEnded(state, key));
  if (spent.length > 0) await inbox.remove(state.root.id, spent);
}

/** Commits a ledger that begins an operation or a new epoch of one, and starts its execution. */
export async function launch(ports: Ports, ledger: Ledger): Promise<State | undefined> {
  const { id: rootId, project } = ledger.root;
  await ports.catalog.markPending({
    rootId,
    project,
    name: ledger.rootStack.name,
    sequence: ledger.sequence,
    at: ports.now(),
  });
  const state = await ports.journal.append(ledger.base, ledger.toEntry());
  if (!state) return undefined;
  const { id: operation, action } = ledger.operation;
  if (operation !== ledger.base?.root.operation?.id) {
    ports.log("An operation began", { stack: rootId, operation, project, name: ledger.rootStack.name, action });
  }
  // The request is recorded, so it has been accepted. If either of these fails, `resume` makes up for it.
  const outcomes = await Promise.allSettled([
    updateCatalog(ports, state),
    startExecution(ports, rootId, ledger.operation),
  ]);
  for (const outcome of outcomes) {
    if (outcome.status === "rejected")
      ports.log("An operation's start was left to resume", { stack: rootId, error: outcome.reason });
  }
  return state;
}

/** The running execution may be in a long wait, and cannot be roused, so a new one takes over. */
export function wake(ports: Ports, ledger: Ledger): Promise<State | undefined> {
  nextEpoch(ledger);
  return launch(ports, ledger);
}

export function executionName({ id, epoch }: Operation): string {
  return `${id}-${epoch}`;
}

export function startExecution(ports: Ports, rootId: string, operation: Operation): Promise<void> {
  const cursor = { rootId, operationId: operation.id, epoch: operation.epoch, historyEvents: 0, lastRoundAt: 0 };
  return ports.executions.start(executionName(operation), cursor);
}

/** Hands the operation to a new execution. The old one ends at its next round. */
export function nextEpoch(ledger: Ledger, idleEpochs = 0): void {
  ledger.patchOperation({
    epoch: ledger.operation.epoch + 1,
    epochStartedAt: ledger.now,
    epochSequence: ledger.sequence,
    idleEpochs,
  });
}
