/**
 * - `refused`: AWS said no, and did nothing.
 * - `throttled`: AWS did nothing, and the same call may work later.
 * - `unknown`: a time-out, a broken connection or a 5xx. The call may have been carried out.
 */
export type CallOutcome = "refused" | "throttled" | "unknown";

/** A failed AWS call. The message names the call and gives AWS's code and reason. */
export class CloudError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly outcome: CallOutcome,
  ) {
    super(message);
  }

  get isNotFound(): boolean {
    return /NotFound(Exception)?$/.test(this.code);
  }
}

/** A refusal that AWS gives both for a real fault and while an earlier change is still spreading. Only time tells. */
export class PrematureCall extends CloudError {}
