import type { Context, Topic } from "../context.ts";

export interface Measured {
  readonly id: string;
  /** Absent for an instance that is named by its id. */
  readonly instanceType?: string;
}

const PREFIX = "metering.";

/** By a key of metadata and its value, the servers that have it. An alarm that reads this follows a group as it scales. */
const METERED: Topic<Measured> = { name: "metered servers" };

/** Lets alarms select a server by those entries of its metadata that Ceilometer would keep. */
export function offerToAlarms(context: Context, server: Measured, metadata: Iterable<readonly [string, string]>): void {
  for (const [key, value] of metadata) {
    if (key.startsWith(PREFIX)) context.publish(METERED, subject(key.slice(PREFIX.length), value), server);
  }
}

/** Oldest first. `key` is without the prefix. */
export function serversWith(context: Context, key: string, value: string): readonly Measured[] {
  return context.read(METERED, subject(key, value));
}

/** Ceilometer turns the dots of a key into underscores. */
function subject(key: string, value: string): string {
  return JSON.stringify([key.replaceAll(".", "_"), value]);
}
