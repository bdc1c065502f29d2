import { setTimeout as pause } from "node:timers/promises";
import { CloudError } from "../cloud/cloud-error.ts";
import type { Lookup, LookupContext } from "../resources/lookup.ts";
import { isUnknown } from "../template/unknown.ts";
import type { Ledger } from "./ledger.ts";

const RETRY_DELAYS_MS = [100, 400, 1000];

/** Asks the cloud each question once, and keeps the answer in the state so that every round sees the same. */
export class Lookups {
  private readonly asked = new Map<string, Promise<unknown>>();

  constructor(
    private readonly ledger: Ledger,
    /** Absent when validating offline. */
    private readonly context: LookupContext | undefined,
    /** Gathers, by the lookup's name, the arguments whose answers had to be assumed. */
    private readonly assumed?: Map<string, Set<string>>,
  ) {}

  async get<Answer>(lookup: Lookup<Answer>, argument: string): Promise<Answer> {
    const { context, ledger } = this;
    if (!context || isUnknown(argument)) {
      this.assumed?.set(lookup.name, (this.assumed.get(lookup.name) ?? new Set<string>()).add(argument));
      return lookup.assume(argument);
    }
    const pin = lookup.pin?.(argument, context.profile);
    const key = JSON.stringify([lookup.name, argument, pin]);
    const stored = ledger.lookups.get(key);
    if (stored) return stored.answer as Answer;
    // The promise is kept too, so that a name that does not resolve is asked about once, however many use it.
    const asked = this.asked.get(key) ?? askPatiently(lookup, argument, context);
    this.asked.set(key, asked);
    return ledger.lookups.put(key, { answer: await asked, pinned: pin !== undefined }).answer as Answer;
  }
}

async function askPatiently(lookup: Lookup, argument: string, context: LookupContext): Promise<unknown> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await lookup.ask(argument, context);
    } catch (error) {
      if (!(error instanceof CloudError) || error.outcome === "refused") throw error;
      await pause(delay);
    }
  }
  return lookup.ask(argument, context);
}
