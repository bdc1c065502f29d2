import type { Pace } from "../resources/group.ts";
import { TemplateError } from "../template/diagnostics.ts";
import type { Ledger } from "./ledger.ts";
import type { Run } from "./run.ts";
import { tell } from "./standing.ts";
import type { Batch, ResourceRecord } from "./state.ts";

/**
 * Lets a group's members begin a batch at a time. Whether a member has anything to do shows only once it has begun, so
 * batches are filled as they go, and kept on the nested stack's visit.
 */
export class Batches {
  private readonly paced: ReadonlySet<string>;

  constructor(
    private readonly run: Run,
    private readonly stackId: string,
    private readonly pace: Pace,
  ) {
    this.paced = new Set(pace.order);
  }

  /** Gives each member that may go on its turn. `turn` begins one that has not begun. */
  async pass(members: readonly string[], turn: (name: string) => Promise<void>): Promise<void> {
    const { ledger } = this.run;
    const first = members.filter((name) => !this.paced.has(name));
    for (const name of first) await turn(name);
    if (!first.every(this.isDone)) return;
    for (const name of this.pace.order) {
      const hasBegun = this.hasBegun(name);
      if (!hasBegun && !this.hasRoom()) return;
      await turn(name);
      if (hasBegun || !this.hasBegun(name) || !didWork(ledger, ledger.current(this.stackId, name))) continue;
      const { number, members: earlier } = this.batch;
      this.store({ number, members: [...earlier, name] });
    }
  }

  /** Once all are done. */
  dismissSpares(): void {
    for (const name of this.pace.spares) {
      const spare = this.run.ledger.current(this.stackId, name);
      if (spare) this.run.retire(spare);
    }
  }

  private get batch(): Batch {
    return this.run.ledger.visits.require(this.stackId).batch ?? { number: 1, members: [] };
  }

  private store(batch: Batch, wakeAt?: number): void {
    this.run.ledger.visits.patch(this.stackId, { batch, wakeAt });
  }

  private hasBegun(name: string): boolean {
    const { ledger } = this.run;
    return ledger.visits.get(ledger.current(this.stackId, name)?.uid) !== undefined;
  }

  private readonly isDone = (name: string): boolean => {
    const { ledger } = this.run;
    return ledger.visits.get(ledger.current(this.stackId, name)?.uid)?.state === "done";
  };

  /** Opens the next batch, if this one is full and done and its pause is over. */
  private hasRoom(): boolean {
    const { ledger, rehearsal } = this.run;
    const { batch } = this;
    if (ledger.operation.failure !== undefined) {
      this.store(batch);
      return false;
    }
    if (batch.members.length < this.pace.batchSize) return true;
    if (!batch.members.every(this.isDone)) return false;
    const pauseMs = this.pace.pauseSeconds * 1000;
    if (rehearsal && ledger.now + batch.number * pauseMs >= ledger.operation.deadline) {
      const message = "The pauses between its batches would outlast the stack's timeout. Raise timeout_mins.";
      throw new TemplateError("PausesTooLong", message);
    }
    const paused = ledger.visits.require(this.stackId).wakeAt;
    const wakeAt = paused ?? ledger.now + (rehearsal ? 0 : pauseMs);
    if (ledger.now < wakeAt) {
      const owner = ledger.ownerOf(this.stackId);
      if (owner && paused === undefined)
        tell(ledger, owner, `Batch ${batch.number} is done. The next begins at ${new Date(wakeAt).toISOString()}.`);
      this.store(batch, wakeAt);
      return false;
    }
    this.store({ number: batch.number + 1, members: [] });
    return true;
  }
}

/** A nested stack counts as updated whatever it holds, so it is judged by its resources. */
function didWork(ledger: Ledger, record: ResourceRecord | undefined): boolean {
  if (!record || record.retired) return record !== undefined;
  const visit = ledger.visits.get(record.uid);
  if (visit?.state !== "done" || visit.purpose === "create") return true;
  if (record.nestedStackId === undefined) return visit.purpose !== "revisit";
  return ledger.resourcesOf(record.nestedStackId).some((nested) => didWork(ledger, nested));
}
