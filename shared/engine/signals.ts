import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../limits.ts";
import { readProperties } from "../resources/parse-properties.ts";
import { storedType } from "../resources/registry.ts";
import type { Receipt } from "../resources/signals.ts";
import { stringifyJson } from "../template/json.ts";
import { identical, type Value } from "../template/value.ts";
import { loadLive } from "./change-stack.ts";
import { commit, wake } from "./commit.ts";
import { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import { findPeer, toPeer } from "./peers.ts";
import type { Ports } from "./ports.ts";
import { scaleGroup } from "./scale.ts";
import { presentable, tell } from "./standing.ts";
import type { ResourceRecord } from "./state.ts";

const HOUR_MS = 60 * 60 * 1000;
/** API Gateway waits 30 s. */
const PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 1000;

/**
 * Stores a signal, and wakes whatever waits for it, in one journal entry. A group's servers all signal at about the
 * same moment, so one that loses the race for the journal pauses for a random time.
 */
export async function signalResource(ports: Ports, rootId: string, uid: string, body: Value): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let conflicts = 0; performance.now() < deadline; conflicts++) {
    if (await deliver(ports, Ledger.over(await loadLive(ports, rootId), ports.now()), uid, body)) return;
    await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, 50 * 2 ** conflicts));
  }
  throw new OperationError("TooManyRequests", "The stack is changing too fast to take this signal. Send it again.");
}

/** False if another writer came first. */
async function deliver(ports: Ports, ledger: Ledger, uid: string, body: Value): Promise<boolean> {
  const record = requireListener(ledger, uid);
  const { keep, event, resize } = receive(ledger, record, body);
  const kept = keep && record.signals?.get(keep.id);
  const isRepeat = keep !== undefined && kept !== undefined && identical(kept, keep.value);
  if (isRepeat || (!keep && !event && !resize && ledger.revision === 0)) return true;

  count(ledger, record);
  if (keep) store(ledger, record, keep);
  if (event) tell(ledger, record, presentable(ledger, record, event));
  if (resize) return scaleGroup(ports, ledger, record, resize);
  return Boolean(await (keep && rouseWaiters(ledger, uid) ? wake(ports, ledger) : commit(ports, ledger)));
}

/** One that is replaced or on its way out takes a signal only if its deletion waits for one. */
function requireListener(ledger: Ledger, uid: string): ResourceRecord {
  const record = ledger.resources.get(uid);
  if (record && (!record.retired || ledger.visits.get(uid)?.awaitsSignalsOf?.includes(uid))) return record;
  throw new OperationError("EntityNotFound", "The resource has been replaced or deleted, and takes no more signals.");
}

function receive(ledger: Ledger, record: ResourceRecord, body: Value): Receipt {
  const type = storedType(record.implementation);
  if (!type?.onSignal) {
    const why = record.action === "INIT" ? "has not been created yet" : "takes no signal but unset_hook";
    const message = `The resource "${record.name}" is of the type ${record.type}, which ${why}.`;
    throw new OperationError("ResourceActionNotSupported", message);
  }
  return type.onSignal(
    {
      body,
      now: ledger.now,
      self: toPeer(ledger, record),
      busy: ledger.root.operation !== undefined,
      peer: (reference) => findPeer(ledger, record, reference),
      remember: ({ uid }, memory) => void ledger.resources.patch(uid, { memory }),
      invalid: (message) => new OperationError("InvalidSignal", message),
    },
    readProperties(type.properties, record.properties),
  );
}

/** Each signal is a journal entry, so even those that overwrite one another are rationed. */
function count(ledger: Ledger, { uid, signalRate }: ResourceRecord): void {
  const rate = signalRate && ledger.now < signalRate.since + HOUR_MS ? signalRate : { since: ledger.now, count: 0 };
  if (rate.count >= LIMITS.signalsPerHour) {
    throw new OperationError("TooManyRequests", `A resource takes at most ${LIMITS.signalsPerHour} signals an hour.`);
  }
  ledger.resources.patch(uid, { signalRate: { ...rate, count: rate.count + 1 } });
}

function store(ledger: Ledger, record: ResourceRecord, { id, value }: NonNullable<Receipt["keep"]>): void {
  const signals = new Map(record.signals).set(id, value);
  if (signals.size > LIMITS.signalsKept || Buffer.byteLength(stringifyJson(signals)) > LIMITS.signalBytesKept) {
    const message = `A resource keeps at most ${LIMITS.signalsKept} signals, of ${LIMITS.signalBytesKept} bytes in all.`;
    throw new OperationError("InvalidSignal", message);
  }
  ledger.resources.patch(record.uid, { signals });
}

/** Says whether any was asleep. One that is due already has a round coming, which cannot commit without seeing this. */
function rouseWaiters(ledger: Ledger, uid: string): boolean {
  const sleepers = [...ledger.visits.rows].filter(
    ([, { state, wakeAt, awaitsSignalsOf }]) => state === "running" && wakeAt && awaitsSignalsOf?.includes(uid),
  );
  for (const [key] of sleepers) ledger.visits.patch(key, { wakeAt: 0 });
  return sleepers.length > 0;
}
