import type { Peer } from "../resources/signals.ts";
import { EMPTY_MAP } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord } from "./state.ts";

export function toPeer(ledger: Ledger, record: ResourceRecord): Peer {
  const { uid, implementation, physicalId, properties, attributes, memory, signals = EMPTY_MAP } = record;
  const path = ledger.pathOf(record);
  return { uid, path, implementation, physicalId, properties, attributes, remembered: memory, signals };
}

/** What is referred to is nearly always among the asker's dependencies, which saves reading the whole stack. */
export function findPeer(ledger: Ledger, asker: ResourceRecord, reference: string): Peer | undefined {
  const isMeant = (record: ResourceRecord): boolean => record.reference === reference;
  const found =
    asker.follows.flatMap((uid) => ledger.resources.get(uid) ?? []).find(isMeant) ??
    ledger.resources.all().findLast(isMeant);
  return found && toPeer(ledger, found);
}
