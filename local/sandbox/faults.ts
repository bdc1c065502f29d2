import { AwsError } from "./aws-error.ts";

/** Only `lost-reply` lets the call take effect. */
export type Fault =
  | "throttle"
  | "server-error"
  | "lost-reply"
  | { readonly code: string; readonly message?: string; readonly status?: number };

export interface Injection {
  /** @default every action */
  readonly action?: string;
  readonly fault: Fault;
  /** How many matching calls fail. @default 1 */
  readonly times?: number;
  /** How many matching calls pass first. @default 0 */
  readonly after?: number;
}

export class Faults {
  readonly #armed = new Map<Injection, { seen: number }>();

  /** Returns a function that withdraws the fault. */
  add(injection: Injection): () => void {
    const key = { ...injection };
    this.#armed.set(key, { seen: 0 });
    return () => void this.#armed.delete(key);
  }

  /** The oldest fault that is due for this call. */
  take(action: string): Fault | undefined {
    for (const [injection, progress] of this.#armed) {
      const { after = 0, times = 1 } = injection;
      if ((injection.action ?? action) !== action) continue;
      if (progress.seen >= after + times) this.#armed.delete(injection);
      else if (++progress.seen > after) return injection.fault;
    }
    return undefined;
  }
}

export function errorFor(fault: Fault, service: string): Error {
  const isEc2 = service === "EC2";
  switch (fault) {
    case "throttle":
      return isEc2
        ? new AwsError("RequestLimitExceeded", "Request limit exceeded.", 503)
        : new AwsError("ThrottlingException", "Rate exceeded");
    case "server-error":
      return new AwsError(isEc2 ? "InternalError" : "InternalServerError", "An internal error has occurred", 500);
    case "lost-reply":
      return Object.assign(new Error("The request timed out before a response arrived"), { name: "TimeoutError" });
    default:
      return new AwsError(fault.code, fault.message ?? fault.code, fault.status);
  }
}
