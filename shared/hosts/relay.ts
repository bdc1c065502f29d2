import type { CallKey, CallRecords } from "../store/calls.ts";
import { type Hosts, timeAllowedMs } from "./hosts.ts";
import type { CallStanding, LongCall } from "./long-call.ts";

/** Whatever runs `relay` in the background: a Lambda on AWS, a promise in the embedded host. */
export interface Relays {
  /** May run it late, twice or never. */
  dispatch(key: CallKey): Promise<void>;
  /** False only if the relay that took this call, and had until `endsBy`, has surely stopped. */
  mayBeRunning(key: CallKey, endsBy: number): boolean;
  /** A short wait, if that is likely to save a poll. */
  linger?(key: CallKey): Promise<void>;
}

/** What a relay has beyond the call's own time, for a cold start of the host worker and to store the reply. */
export const RELAY_MARGIN_MS = 45_000;
/** A call that no relay has taken after this long is dispatched again. */
const REDISPATCH_MS = 15_000;

/** Makes a queued call and stores its reply, unless another relay has taken it. */
export async function relay(calls: CallRecords, hosts: Hosts, key: CallKey): Promise<void> {
  const record = await calls.get(key);
  if (record?.state !== "queued") return;
  const taken = await calls.take(key, timeAllowedMs(record.request) + RELAY_MARGIN_MS);
  await taken?.finish(await hosts(record.request));
}

export function createLongCalls(calls: CallRecords, relays: Relays, now: () => number): (key: CallKey) => LongCall {
  async function look(key: CallKey): Promise<CallStanding> {
    await relays.linger?.(key);
    const record = await calls.get(key);
    if (record?.state === "queued" && now() >= record.since + REDISPATCH_MS) await relays.dispatch(key);
    if (record?.state !== "running" || relays.mayBeRunning(key, record.endsBy)) return record ?? { state: "none" };
    // It may have replied, and only then stopped, since the first read.
    const last = await calls.get(key);
    return last?.state === "replied" ? last : { state: "lost" };
  }

  return (key) => ({
    async start(request) {
      await calls.queue(key, request);
      await relays.dispatch(key);
    },
    look: () => look(key),
    forget: () => calls.remove(key),
  });
}
