import { randomBytes } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import { openDatabase } from "../../local/database.ts";
import { localKeyWrapper, memoryBlobs } from "../../local/storage.ts";
import type { ResourceRecord, RootRecord, StackEvent, StackRecord } from "../../shared/engine/state.ts";
import { createStore, type StoreOptions } from "../../shared/store/store.ts";

export const NOON = Date.UTC(2026, 0, 31, 12, 0, 0, 500);

/** One table for a test file. Each store that it opens has its own caches, as another process would. */
export function useTable() {
  let database: Awaited<ReturnType<typeof openDatabase>>;
  const blobs = memoryBlobs();
  const keys = localKeyWrapper(randomBytes(32));
  beforeAll(async () => {
    database = await openDatabase(undefined);
  });
  afterAll(() => database.close());
  const options = () => ({ dynamo: database.dynamo, table: database.table, blobs, keys, now: () => NOON });
  return {
    options,
    open: (overrides: Partial<StoreOptions> = {}) =>
      createStore({ publish: async () => {}, ...options(), ...overrides }),
  };
}

/** Text that is still too large for an item after compression. */
export function bulk() {
  return randomBytes(450_000).toString("base64");
}

export function rootRecord(id: string, fields: Partial<RootRecord> = {}): RootRecord {
  return {
    id,
    project: "p",
    tags: [],
    timeoutMinutes: undefined,
    rollsBack: false,
    deployment: "d",
    lastGoodDeployment: undefined,
    operation: undefined,
    serial: 0,
    ...fields,
  };
}

const CREATED = { action: "CREATE", status: "COMPLETE", reason: "state changed" } as const;

export function stackRecord(id: string, fields: Partial<StackRecord> = {}): StackRecord {
  return {
    ...CREATED,
    id,
    name: "web",
    description: "",
    createdAt: NOON,
    parameters: new Map(),
    secretParameters: [],
    members: [],
    outputs: [],
    ...fields,
  };
}

export function resourceRecord(stackId: string, name: string, fields: Partial<ResourceRecord> = {}): ResourceRecord {
  return {
    ...CREATED,
    uid: `${stackId}/${name}`,
    stackId,
    name,
    description: "",
    type: "OS::Heat::Value",
    implementation: "OS::Heat::Value",
    retired: false,
    createdAt: NOON,
    physicalId: undefined,
    reference: null,
    properties: new Map(),
    metadata: new Map(),
    updatePolicy: new Map(),
    attributes: new Map(),
    secretProperties: [],
    secretAttributes: [],
    secretMetadata: false,
    deletionPolicy: "Delete",
    external: false,
    dependsOn: [],
    follows: [],
    parts: [],
    choices: new Map(),
    notes: new Map(),
    ...fields,
  };
}

export function stackEvent(stackId: string, resourceName: string, fields: Partial<StackEvent> = {}): StackEvent {
  return {
    ...CREATED,
    time: NOON,
    stackId,
    stackName: "web",
    ancestors: [],
    resourceName,
    physicalId: undefined,
    resourceType: "OS::Heat::Value",
    ...fields,
  };
}
