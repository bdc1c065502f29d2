import { AsyncLocalStorage } from "node:async_hooks";
import { LIMITS } from "../limits.ts";
import { TemplateError } from "./diagnostics.ts";
import { processorTime, withinProcessorTime } from "./processor-time.ts";

// Patterns are met deep in constraints, functions and the registry, none of which knows of the request.
const request = new AsyncLocalStorage<{ spent: number }>();

/** Makes all the patterns that `work` meets share one allowance of time. */
export function sharePatternTime<T>(work: () => T): T {
  return request.run({ spent: 0 }, work);
}

/** Counts `work` against the request's allowance. Throws TemplateError instead if that is used up. */
export function timed<T>(work: () => T): T {
  const account = request.getStore() ?? { spent: 0 };
  if (account.spent >= LIMITS.requestPatternMilliseconds) {
    const limit = `the limit of ${LIMITS.requestPatternMilliseconds} ms`;
    throw new TemplateError("LimitExceeded", `Together, the patterns of this request ran past ${limit}.`);
  }
  const start = processorTime();
  try {
    return work();
  } finally {
    account.spent += processorTime() - start;
  }
}

/** Throws TemplateError if `work` runs too long, or out of stack. */
export function interruptible<T>(source: string, work: () => T): T {
  const message = `The pattern ${source} ran past the limit of ${LIMITS.patternMilliseconds} ms. Simplify it.`;
  const tooSlow = (): Error => new TemplateError("LimitExceeded", message);
  try {
    return withinProcessorTime(LIMITS.patternMilliseconds, work, tooSlow);
  } catch {
    throw tooSlow();
  }
}
