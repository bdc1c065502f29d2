import type { Fields } from "../resources/schema.ts";
import { isList, isMap, type Value, type ValueMap } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord, StackRecord } from "./state.ts";

export const MASK = "******";

// Masking every "1" or "on" would leave nothing to read. Hearth's own messages never quote a secret of any length.
export const SHORTEST_MASKED = 4;

export function maskEntries(values: ValueMap, secret: readonly string[]): ValueMap {
  if (secret.length === 0) return values;
  return new Map([...values].map(([name, value]) => [name, secret.includes(name) ? MASK : value]));
}

/** Takes a resource's secrets out of a message that others wrote, such as an error from AWS. */
export function maskText(ledger: Ledger, record: ResourceRecord, schema: Fields | undefined, text: string): string {
  const secret = record.secretProperties.filter((name) => !schema?.[name]?.quotable);
  return [...maskable(record.properties, secret), ...parameterSecrets(ledger.stacks.require(record.stackId))]
    .sort((a, b) => b.length - a.length)
    .reduce((masked, one) => masked.replaceAll(one, MASK), text);
}

export function parameterSecrets({ parameters, secretParameters }: StackRecord): string[] {
  return maskable(parameters, secretParameters);
}

function maskable(values: ValueMap, secret: readonly string[]): string[] {
  return secret.flatMap((name) => textsIn(values.get(name) ?? null)).filter((text) => text.length >= SHORTEST_MASKED);
}

function textsIn(value: Value): string[] {
  if (isList(value)) return value.flatMap(textsIn);
  if (isMap(value)) return [...value.values()].flatMap(textsIn);
  return value === null || typeof value === "boolean" ? [] : [String(value)];
}
