import { setMaxListeners } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { createHostHandler } from "../functions/host-worker/handler.ts";
import type { Setting } from "../functions/host-worker/targets.ts";
import type { Ports } from "../shared/engine/ports.ts";
import type { Hosts } from "../shared/hosts/hosts.ts";
import { type Relays, relay } from "../shared/hosts/relay.ts";
import type { CallKey, CallRecords } from "../shared/store/calls.ts";

/** Within a worker's first look, so that a quick call needs no poll. */
const LINGER_MS = 1000;

/** Makes long calls in this process. One that was under way when an earlier process stopped is thereby lost. */
export class LocalRelays implements Relays {
  readonly hosts: Hosts;
  private readonly closing = new AbortController();
  private readonly running = new Map<string, Promise<void>>();

  constructor(
    private readonly calls: CallRecords,
    setting: Setting,
    private readonly log: Ports["log"],
  ) {
    setMaxListeners(0, this.closing.signal);
    this.hosts = createHostHandler(setting, this.closing.signal);
  }

  async dispatch(key: CallKey): Promise<void> {
    if (this.running.has(key.token)) return;
    const run = relay(this.calls, this.hosts, key)
      .catch((error: unknown) => this.log("The relay failed", { stack: key.rootId, error }))
      .finally(() => this.running.delete(key.token));
    this.running.set(key.token, run);
  }

  mayBeRunning({ token }: CallKey): boolean {
    return this.running.has(token);
  }

  async linger({ token }: CallKey): Promise<void> {
    await Promise.race([this.running.get(token), pause(LINGER_MS, undefined, { ref: false })]);
  }

  /** Cuts short the calls under way, and records that their outcome is unknown. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.running.values());
  }
}
