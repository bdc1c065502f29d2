import { pollAlarms } from "../shared/engine/alarms.ts";
import type { Ports } from "../shared/engine/ports.ts";
import { ALARM_POLL_MS } from "../shared/resources/alarms/timing.ts";

/** A change may be listed a little after the time that it bears, and this machine's clock is not CloudWatch's. */
const MARGIN_MS = 10_000;

/** Stands in for EventBridge, which cannot reach this process. Returns a function that stops it. */
export function watchAlarms(ports: Ports): () => Promise<void> {
  let from = ports.now();
  let isFailing = false;
  let last = Promise.resolve();

  async function poll(): Promise<void> {
    const to = Math.max(from, ports.now() - MARGIN_MS);
    try {
      await pollAlarms(ports, { from, to }, { changesToo: true });
      from = to;
      isFailing = false;
    } catch (error) {
      // Said once: someone who has no alarms may have no right to list them either.
      if (!isFailing) ports.log("Could not list CloudWatch's alarms", { error });
      isFailing = true;
    }
  }

  const timer = setInterval(() => {
    last = last.then(poll);
  }, ALARM_POLL_MS);
  return () => {
    clearInterval(timer);
    return last;
  };
}
