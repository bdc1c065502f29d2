import { command } from "./advice.ts";
import { EXIT, Failure } from "./failure.ts";

/** Ctrl-C, which is no error. */
export class Interruption extends Failure {
  constructor(message: string) {
    super(message, EXIT.interrupted);
  }
}

/** On Ctrl-C, fails at once with `message`, and tells the work to stop. A second Ctrl-C ends the process. */
export async function interruptible<T>(message: string, work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  const interrupted = new Promise<never>((_, reject) => {
    stop.signal.addEventListener("abort", () => reject(new Interruption(message)));
  });
  process.once("SIGINT", interrupt);
  try {
    return await Promise.race([interrupted, work(stop.signal)]);
  } finally {
    process.off("SIGINT", interrupt);
  }
}

/** A request that begins an operation may be carried out even if nobody waits for its answer. */
export function submitting<T>(stack: string, request: Promise<T>): Promise<T> {
  const message = `Interrupted. The request may have been accepted: ${command("events", stack, "--follow")} will tell.`;
  return interruptible(message, () => request);
}
