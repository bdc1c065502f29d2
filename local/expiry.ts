import { RESUME_EVERY_SECONDS } from "../infra/state-machine.ts";
import type { Log } from "../shared/log.ts";

/** Stands in for the timer that has the resume Lambda expire deleted stacks. Returns a way to stop it. */
export function expireOnTimer(expire: () => Promise<void>, log: Log): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= expire()
      .catch((error: unknown) => log("Expiry failed", { error }))
      .finally(() => {
        running = undefined;
      });
  }, RESUME_EVERY_SECONDS * 1000);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
