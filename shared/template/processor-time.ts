import { type Context, createContext, Script } from "node:vm";

const RUN_WORK = new Script("work()");
const MOST_TRIES = 3;
let context: Context | undefined;

/** The milliseconds for which this process has had a processor. */
export function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Runs `work`, and throws what `tooSlow` gives if it needs more than `limit` ms. A script's timeout is the only way to
 * interrupt a match, but it goes by the clock, so work that was mostly kept waiting for a processor is begun again.
 */
export function withinProcessorTime<T>(limit: number, work: () => T, tooSlow: () => Error): T {
  context ??= createContext();
  for (let tries = 1, timeout = limit; ; tries++, timeout *= 4) {
    const start = processorTime();
    context.work = work;
    try {
      return RUN_WORK.runInContext(context, { timeout, displayErrors: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      if (tries === MOST_TRIES || processorTime() - start > limit * 0.6) throw tooSlow();
    } finally {
      context.work = undefined;
    }
  }
}
