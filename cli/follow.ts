import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "./api-client.ts";
import type { Stack, StackAddress } from "./api-types.ts";
import { type Cause, EventLog } from "./event-log.ts";
import { Failure } from "./failure.ts";
import type { Terminal } from "./terminal.ts";

const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

export interface Outcome {
  readonly stack: Stack;
  /** The first is the root cause. */
  readonly causes: readonly Cause[];
}

/** Prints a stack's events, from the one after `after`, until its operation and any rollback have ended. */
export async function follow(
  api: ApiClient,
  address: StackAddress,
  terminal: Terminal,
  after?: string,
): Promise<Outcome> {
  const log = new EventLog(address, terminal);
  let marker = after;
  let pause = SHORTEST_PAUSE_MS;
  try {
    for (;;) {
      // The status is read first, so that the events read next include all that led to it.
      const { stack_status } = await api.stack(address, { withOutputs: false });
      for await (const event of api.events(address, marker)) {
        log.print(event);
        marker = event.id;
        pause = SHORTEST_PAUSE_MS;
      }
      if (!stack_status.endsWith("_IN_PROGRESS")) return { stack: await api.stack(address), causes: log.causes };
      log.showActivity();
      await sleep(pause);
      pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const advice = `The operation was not cancelled: "hearth events ${address.name} --follow" picks it up.`;
    throw new Failure(`${error.message} ${advice}`, error.exitCode);
  } finally {
    log.clearActivity();
  }
}
