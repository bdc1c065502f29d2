import type { Clock } from "../../local/clock.ts";

/** Time that passes only when something sleeps, and then at once, unless a test holds it still. */
export class VirtualClock implements Clock {
  private time = Date.now();
  private isHeld = false;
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
      this.advance(this.isHeld ? 0 : ms);
    });
  }

  /** How many executions are in a Wait state. */
  get sleeping(): number {
    return this.sleepers.size;
  }

  /** From now on, only `advance` moves the time. */
  hold(): void {
    this.isHeld = true;
  }

  release(): void {
    this.isHeld = false;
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
