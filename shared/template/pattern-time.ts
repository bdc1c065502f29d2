import { AsyncLocalStorage } from "node:async_hooks";
import { type Context, createContext, Script } from "node:vm";
import { LIMITS } from "../limits.ts";
import { TemplateError } from "./diagnostics.ts";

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
  const start = performance.now();
  try {
    return work();
  } finally {
    account.spent += performance.now() - start;
  }
}

const RUN_WORK = new Script("work()");
let context: Context | undefined;

/** Throws TemplateError if `work` runs too long. A script's timeout is the only way to interrupt a match. */
export function interruptible<T>(source: string, work: () => T): T {
  context ??= createContext();
  context.work = work;
  try {
    return RUN_WORK.runInContext(context, { timeout: LIMITS.patternMilliseconds });
  } catch {
    const limit = `the limit of ${LIMITS.patternMilliseconds} ms`;
    throw new TemplateError("LimitExceeded", `The pattern ${source} ran past ${limit}. Simplify it.`);
  } finally {
    context.work = undefined;
  }
}
