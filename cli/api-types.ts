import type { Diagnostic } from "../shared/template/diagnostics.ts";
import { isList, isMap, type Value, type ValueList, type ValueMap } from "../shared/template/value.ts";
import { EXIT, Failure } from "./failure.ts";

// What the API answers, and how it is read.

/** `raw` is the object as the server sent it, for `--json`. */
export interface Item {
  readonly id: string;
  readonly raw: ValueMap;
}

export interface Stack extends Item {
  readonly stack_name: string;
  readonly description: string | null;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string | null;
  readonly tags: readonly string[] | null;
  readonly parameters?: ValueMap;
  readonly outputs?: ValueList;
}

export interface Output {
  readonly output_key: string;
  readonly output_value: Value;
  readonly output_error?: string;
}

export interface Resource extends Pick<Item, "raw"> {
  readonly resource_name: string;
  readonly resource_type: string;
  readonly resource_status: string;
  readonly physical_resource_id: string | null;
}

export interface StackEvent extends Item {
  readonly event_time: string;
  readonly resource_name: string;
  readonly resource_status: string;
  readonly resource_status_reason: string | null;
  readonly physical_resource_id: string | null;
  readonly links: ValueList;
}

export interface StackAddress {
  readonly name: string;
  readonly id: string;
}

export const VERDICTS = ["added", "updated", "replaced", "deleted", "unchanged"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface PropertyChange {
  readonly property: string;
  readonly before: Value;
  readonly after: Value;
  readonly known_later: boolean;
  readonly forces_replacement: boolean;
}

export interface PlannedResource {
  readonly verdict: Verdict;
  /** Its names from the root stack down. */
  readonly path: readonly string[];
  /** Its path, joined by dots. */
  readonly name: string;
  readonly type: string;
  readonly changes: readonly PropertyChange[];
  readonly dataLost: readonly string[];
  readonly notes: readonly string[];
  /** The verdict rests on a value that is known only later. */
  readonly undecided: boolean;
  readonly raw: ValueMap;
}

export interface Plan {
  readonly resources: readonly PlannedResource[];
  readonly diagnostics: readonly Diagnostic[];
}

interface PreviewEntry extends Pick<PlannedResource, "notes" | "undecided" | "raw"> {
  readonly path: readonly string[];
  readonly resource_type: string;
  readonly changes: ValueList;
  readonly data_lost: readonly string[];
}

export function plannedResources(entries: Value, verdict: Verdict): PlannedResource[] {
  return listOf<PreviewEntry>(entries).map(({ path, resource_type, changes, data_lost, notes, undecided, raw }) => ({
    verdict,
    path,
    name: path.join("."),
    type: resource_type,
    changes: listOf<PropertyChange>(changes),
    dataLost: data_lost,
    notes,
    undecided,
    raw,
  }));
}

export function outputsOf(stack: Stack): Output[] {
  return listOf<Output>(stack.outputs ?? []);
}

/** The stack, root or nested, in which an event happened. */
export function stackOf(event: StackEvent): StackAddress | undefined {
  const link = listOf<{ rel: string; href: string }>(event.links).find(({ rel }) => rel === "stack");
  return link && addressIn(link.href);
}

/** An object of the API, whose own field names are safe as keys. What is inside the fields stays exact. */
export function fieldsOf<T>(value: Value): T {
  if (!isMap(value)) throw unexpectedAnswer();
  return { ...Object.fromEntries(value), raw: value } as T;
}

export function listOf<T>(value: Value): T[] {
  if (!isList(value)) throw unexpectedAnswer();
  return value.map((item) => fieldsOf<T>(item));
}

function unexpectedAnswer(): Failure {
  return new Failure("The server's answer is not what Hearth's API sends. Check HEARTH_ENDPOINT.", EXIT.noAccess);
}

export function fieldOf(value: Value, field: string): Value {
  if (!isMap(value)) throw unexpectedAnswer();
  return value.get(field) ?? null;
}

export function addressIn(url: string): StackAddress | undefined {
  const [, name, id] = /\/stacks\/([^/]+)\/([^/?]+)(?:\?|$)/.exec(url) ?? [];
  return name && id ? { name: decodeURIComponent(name), id } : undefined;
}
