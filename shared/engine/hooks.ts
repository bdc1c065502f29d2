import type { Ledger } from "./ledger.ts";
import { tell } from "./standing.ts";

/** A wait that no clock ends. */
export const FOR_EVER = Number.POSITIVE_INFINITY;

/**
 * Pauses a resource at the first of its hooks for this moment that has not been cleared, and says whether it did.
 * Heat's clients match the event's reason word for word.
 */
export function pausesAt(ledger: Ledger, uid: string, moment: "pre" | "post"): boolean {
  const visit = ledger.visits.require(uid);
  const hook = visit.hooks?.find((name) => name.startsWith(`${moment}-`));
  if (!hook) return false;
  const reason = `${hook.slice(moment.length + 1).toUpperCase()} paused until Hook ${hook} is cleared`;
  ledger.visits.patch(uid, { pausedAt: hook, waitsFor: [], wakeAt: FOR_EVER });
  const record = ledger.resources.require(uid);
  tell(ledger, record.status === "IN_PROGRESS" ? ledger.resources.patch(uid, { reason }) : record, reason);
  return true;
}

/** Says whether the resource was paused at that hook. */
export function releaseHook(ledger: Ledger, uid: string, hook: string): boolean {
  const visit = ledger.visits.get(uid);
  if (visit?.pausedAt !== hook) return false;
  const hooks = visit.hooks?.filter((name) => name !== hook);
  // Waits are counted from here, not from before the pause.
  const startedAt = hook.startsWith("pre-") ? ledger.now : visit.startedAt;
  ledger.visits.patch(uid, { hooks, startedAt, pausedAt: undefined, wakeAt: undefined });
  tell(ledger, ledger.resources.require(uid), `Hook ${hook} is cleared`);
  return true;
}
