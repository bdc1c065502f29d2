import { UNKNOWN } from "../../template/unknown.ts";
import type { Value } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { holdingSecrets } from "../lifecycle.ts";
import type { Deployed } from "../resource-type.ts";
import { INSTANCE_IDS, INSTANCE_PROPERTIES, INSTANCES } from "./node-schema.ts";
import type { NodeState } from "./node-state.ts";

/** A node's attributes are its properties and, if it has just one instance, that one's runtime properties over them. */
export function describeNode(context: Context, { properties, instances }: NodeState): Deployed {
  const only = instances.length === 1 ? instances[0] : undefined;
  const attributes = new Map<string, Value>(properties);
  for (const [name, value] of only?.runtime ?? []) attributes.set(name, value ?? attributes.get(name) ?? null);
  const isPending = instances.some(({ pending }) => pending);
  attributes.set(INSTANCE_IDS, isPending ? UNKNOWN : instances.map(({ id }) => id));
  attributes.set(INSTANCES, new Map(instances.map(({ id, runtime }) => [id, runtime])));
  const differing = instances.flatMap((one) => (one.properties ? [[one.id, one.properties] as const] : []));
  if (differing.length > 0) attributes.set(INSTANCE_PROPERTIES, new Map(differing));

  const marked = instances.flatMap(({ secret, runtime }) =>
    secret.flatMap((name) => [name, runtime.has(name) ? INSTANCES : INSTANCE_PROPERTIES]),
  );
  const secret = [...new Set(marked), ...holdingSecrets(context, attributes)].filter((name) => attributes.has(name));
  return { id: context.ownId, attributes, secretAttributes: secret.length > 0 ? [...secret, "show"] : [] };
}
