import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import type { Ports } from "../engine/ports.ts";
import type { Slots } from "../uploads/ports.ts";
import type { Blobs } from "./blobs.ts";
import { type CallRecords, createCallRecords } from "./calls.ts";
import { StoredCatalog } from "./catalog.ts";
import { createDeployments } from "./deployments.ts";
import { Envelope } from "./envelope.ts";
import { Expiry } from "./expiry.ts";
import { createInbox } from "./inbox.ts";
import { Items } from "./items.ts";
import { StoredJournal } from "./journal.ts";
import type { KeyWrapper } from "./key-wrapper.ts";
import { createProfiles } from "./profiles.ts";
import { Sealer } from "./sealer.ts";
import { createSecrets } from "./secrets.ts";
import { StoredSlots } from "./slots.ts";
import { createStatusFeed, type Publish } from "./status-feed.ts";
import { createTokens, type Tokens } from "./tokens.ts";

export interface StoreOptions {
  readonly dynamo: DynamoDBClient;
  readonly table: string;
  readonly blobs: Blobs;
  readonly keys: KeyWrapper;
  readonly publish: Publish;
  readonly now: () => number;
  /** Hears of failures that do not fail a call. @default console.warn */
  readonly log?: Ports["log"];
}

export interface Store
  extends Pick<Ports, "journal" | "inbox" | "catalog" | "deployments" | "profiles" | "secrets" | "statusFeed"> {
  readonly tokens: Tokens;
  readonly slots: Slots;
  readonly calls: CallRecords;
  readonly expiry: Expiry;
}

/** Make one per process: it holds the caches. */
export function createStore({ dynamo, table, blobs, keys, publish, now, log = console.warn }: StoreOptions): Store {
  const items = new Items(dynamo, table);
  const sealer = new Sealer(new Envelope(keys, now), blobs);
  const journal = new StoredJournal(items, sealer, log);
  const catalog = new StoredCatalog(items, sealer);
  return {
    journal,
    expiry: new Expiry({ items, blobs, journal, catalog, now, log }),
    statusFeed: createStatusFeed(items, journal, publish),
    slots: new StoredSlots(items, sealer),
    calls: createCallRecords(items, sealer, now),
    inbox: createInbox(items, sealer),
    catalog,
    deployments: createDeployments(items, sealer),
    profiles: createProfiles(items, sealer),
    secrets: createSecrets(items, sealer),
    tokens: createTokens(items, now),
  };
}
