import { LIMITS } from "../shared/limits.ts";

/** Stands in for the throttle of API Gateway's stage. Reads are cheap and clients poll, so they have no rate. */
export class Throttle {
  private open = 0;
  private credit: number = LIMITS.localWriteBurst;
  private creditedAt: number;

  constructor(private readonly now: () => number = () => performance.now()) {
    this.creditedAt = now();
  }

  /** Gives the reason to refuse a request. If there is none, `leave` must follow when it has been answered. */
  enter(method: string | undefined): string | undefined {
    if (this.open >= LIMITS.localOpenRequests) return `The limit of ${LIMITS.localOpenRequests} requests are open.`;
    if (method !== "GET" && !this.spendCredit()) {
      return `Requests other than GET are coming faster than the limit of ${LIMITS.localWritesPerSecond} a second.`;
    }
    this.open++;
    return undefined;
  }

  leave(): void {
    this.open--;
  }

  private spendCredit(): boolean {
    const now = this.now();
    const earned = ((now - this.creditedAt) / 1000) * LIMITS.localWritesPerSecond;
    this.credit = Math.min(LIMITS.localWriteBurst, this.credit + earned);
    this.creditedAt = now;
    if (this.credit < 1) return false;
    this.credit--;
    return true;
  }
}
