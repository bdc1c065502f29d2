import { isList, isMap, type Value, type ValueMap } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord } from "./state.ts";

export const MASK = "******";

// Masking every "1" or "on" would leave nothing to read. Hearth's own messages never quote a secret of any length.
const SHORTEST_MASKED = 4;

export function maskEntries(values: ValueMap, secret: readonly string[]): ValueMap {
  if (secret.length === 0) return values;
  return new Map([...values].map(([name, value]) => [name, secret.includes(name) ? MASK : value]));
}

/** Takes a resource's secrets out of a message that others wrote, such as an error from AWS. */
export function maskText(ledger: Ledger, record: ResourceRecord, text: string): string {
  const stack = ledger.stacks.require(record.stackId);
  const secrets = [
    ...record.secretProperties.map((name) => record.properties.get(name)),
    ...stack.secretParameters.map((name) => stack.parameters.get(name)),
  ];
  return secrets
    .flatMap((secret) => textsIn(secret ?? null))
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

function textsIn(value: Value): string[] {
  if (isList(value)) return value.flatMap(textsIn);
  if (isMap(value)) return [...value.values()].flatMap(textsIn);
  return value === null || typeof value === "boolean" ? [] : [String(value)];
}
