import type { Fields } from "../resources/schema.ts";
import { encodingsOf, holdsSecret, maskSecrets, SHORTEST_MASKED, textsIn } from "../template/mask.ts";
import type { ValueMap } from "../template/value.ts";
import type { Ledger } from "./ledger.ts";
import type { ResourceRecord } from "./state.ts";

/** Takes a resource's secrets out of a message that others wrote, such as an error from AWS. */
export function maskText(ledger: Ledger, record: ResourceRecord, schema: Fields | undefined, text: string): string {
  const secret = record.secretProperties.filter((name) => !schema?.[name]?.quotable);
  const id = record.secretId ? (record.physicalId ?? []) : [];
  return maskSecrets(text, [id, textsOf(record.properties, secret), stackSecrets(ledger, record.stackId)].flat());
}

/** The texts in a stack's secret parameters, and those that resources have concealed. */
export function stackSecrets(ledger: Ledger, stackId: string): string[] {
  const { parameters, secretParameters } = ledger.stacks.require(stackId);
  return [...textsOf(parameters, secretParameters), ...ledger.concealed].filter(isMaskable);
}

/** The concealed texts, and the secret parameters and attributes that a resource, or one that it is nested in, can have read. */
export function secretsInReach(ledger: Ledger, { stackId, follows }: ResourceRecord): string[] {
  const { parameters, secretParameters } = ledger.stacks.require(stackId);
  const owner = ledger.ownerOf(stackId);
  // An attribute that is secret only for a concealed text in it would have its other words masked too.
  const attributes = follows
    .flatMap((uid) => ledger.resources.get(uid) ?? [])
    .flatMap(({ attributes, secretAttributes }) =>
      secretAttributes.filter((name) => name !== "show").map((name) => attributes.get(name) ?? null),
    )
    .filter((value) => !holdsSecret(value, ledger.concealed));
  const outer = owner ? secretsInReach(ledger, owner) : ledger.concealed;
  return [...textsOf(parameters, secretParameters), ...attributes.flatMap(textsIn), ...outer];
}

/** A text is also known by its lines, and by its encodings, so that it is found when indented or quoted. */
export function spellingsOf(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  const telling = lines.filter((line) => line.length >= 2 * SHORTEST_MASKED);
  return [...new Set([...encodingsOf(text), text.trim(), ...telling])].filter(Boolean);
}

function textsOf(values: ValueMap, names: readonly string[]): string[] {
  return names.flatMap((name) => textsIn(values.get(name) ?? null));
}

function isMaskable(text: string): boolean {
  return text.length >= SHORTEST_MASKED;
}
