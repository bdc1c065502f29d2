import type { ResourceDefinition } from "../template/blueprint.ts";
import { EMPTY_MAP } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord, StackRecord, Visit } from "./state.ts";

// Records as they are before anything has happened to them.

export function addStack(ledger: Ledger, fields: Pick<StackRecord, "id" | "name" | "parent">): StackRecord {
  return ledger.stacks.put(fields.id, {
    ...fields,
    description: "",
    action: "INIT",
    status: "COMPLETE",
    reason: "",
    createdAt: ledger.now,
    parameters: EMPTY_MAP,
    secretParameters: [],
    members: [],
    outputs: [],
  });
}

export function addResource(ledger: Ledger, stackId: string, definition: ResourceDefinition): ResourceRecord {
  const uid = String(ledger.nextSerial());
  return ledger.resources.put(uid, {
    uid,
    stackId,
    name: definition.name,
    description: definition.description,
    type: definition.type,
    implementation: "",
    retired: false,
    action: "INIT",
    status: "COMPLETE",
    reason: "",
    createdAt: ledger.now,
    physicalId: undefined,
    reference: null,
    properties: EMPTY_MAP,
    metadata: EMPTY_MAP,
    updatePolicy: EMPTY_MAP,
    attributes: EMPTY_MAP,
    secretProperties: [],
    secretAttributes: [],
    secretMetadata: false,
    deletionPolicy: "Delete",
    external: false,
    dependsOn: definition.dependsOn,
    follows: [],
    parts: [],
    choices: NOTHING,
    notes: NOTHING,
  });
}

export function addVisit(ledger: Ledger, key: string, purpose: Visit["purpose"]): Visit {
  return ledger.visits.put(key, {
    purpose,
    state: "running",
    startedAt: ledger.now,
    waitsFor: [],
    parts: [],
    watches: [],
  });
}

const NOTHING: ReadonlyMap<string, never> = new Map<string, never>();
