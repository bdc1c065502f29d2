import type { Lookup } from "../lookup.ts";
import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";

export const EC2_PARTS: readonly PartKind[] = [];

export const EC2_TYPES: readonly ResourceType[] = [];

/** The custom constraints that ask the cloud, by the lookups that the types themselves use. */
export const CLOUD_CONSTRAINTS: ReadonlyMap<string, Lookup> = new Map();
