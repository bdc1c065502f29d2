import type { Clock } from "../../local/clock.ts";
import { LONGEST_WAIT_MS } from "../../shared/engine/timing.ts";

/** Time that passes only when something sleeps, and then at once, unless a test holds it still. */
export class VirtualClock implements Clock {
  private time = Date.now();
  private longestJump = Infinity;
  private readonly sleepers = new Set<{ until: number; wake: () => void }>();

  now = () => this.time;

  sleep(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const abort = () => {
        this.sleepers.delete(sleeper);
        reject(signal.reason);
      };
      const wake = () => {
        signal.removeEventListener("abort", abort);
        setImmediate(resolve);
      };
      const sleeper = { until: this.time + ms, wake };
      signal.addEventListener("abort", abort);
      this.sleepers.add(sleeper);
      this.advance(ms > this.longestJump ? 0 : ms);
    });
  }

  /** How many executions are in a Wait state. */
  get sleeping(): number {
    return this.sleepers.size;
  }

  /** From now on, only `advance` moves the time. */
  hold(): void {
    this.longestJump = 0;
  }

  /** From now on polls take no time, but a longer wait, as for a signal, lasts until it is woken or `advance` ends it. */
  holdLongWaits(): void {
    this.longestJump = LONGEST_WAIT_MS;
  }

  release(): void {
    this.longestJump = Infinity;
    this.advance(Math.max(0, ...[...this.sleepers].map(({ until }) => until - this.time)));
  }

  advance(ms: number): void {
    this.time += ms;
    for (const sleeper of this.sleepers) {
      if (sleeper.until > this.time) continue;
      this.sleepers.delete(sleeper);
      sleeper.wake();
    }
  }
}
