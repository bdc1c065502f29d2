import type { Peer } from "../resources/signals.ts";
import { EMPTY_MAP } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord } from "./state.ts";

export function toPeer(ledger: Ledger, record: ResourceRecord): Peer {
  const { uid, implementation, physicalId, properties, attributes, memory, signals = EMPTY_MAP } = record;
  return {
    uid,
    path: ledger.pathOf(record),
    implementation,
    physicalId,
    properties,
    attributes,
    remembered: memory,
    signals,
    holdsSecrets: record.secretProperties.length > 0 || record.secretMetadata,
    dependencies: () => dependenciesOf(ledger, record).map((one) => toPeer(ledger, one)),
    owner() {
      const owner = ledger.ownerOf(record.stackId);
      return owner && toPeer(ledger, owner);
    },
  };
}

/** What is referred to is nearly always among the asker's dependencies, which saves reading the whole stack. */
export function findPeer(ledger: Ledger, asker: ResourceRecord, reference: string): Peer | undefined {
  const isMeant = (record: ResourceRecord): boolean => record.reference === reference;
  const found =
    dependenciesOf(ledger, asker).find(isMeant) ??
    ledger.resources.all().findLast(isMeant) ??
    ledger.current(asker.stackId, reference);
  return found && toPeer(ledger, found);
}

function dependenciesOf(ledger: Ledger, { follows }: ResourceRecord): ResourceRecord[] {
  return follows.flatMap((uid) => ledger.resources.get(uid) ?? []);
}
