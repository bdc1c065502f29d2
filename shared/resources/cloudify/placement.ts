import { createHash } from "node:crypto";
import { LIMITS } from "../../limits.ts";
import type { Context } from "../context.ts";
import type { NodeProperties } from "./node-schema.ts";
import type { Placement } from "./node-state.ts";

type Groups = Placement["groups"];

/** A node's instances. An id depends on no count, so a new count adds or removes instances and leaves the rest. */
export function place(
  context: Context,
  { count, groups, host }: NodeProperties,
  containers: readonly (Placement | undefined)[],
): Placement[] {
  const ownGroups = groups.filter(({ name }) => !containers[0]?.groups.has(name));
  const total = ownGroups.reduce((product, group) => product * group.count, containers.length * count);
  if (total > LIMITS.nodeInstances) {
    throw context.invalid("LimitExceeded", `It has ${total} instances, and the limit is ${LIMITS.nodeInstances}.`);
  }
  if (total === 0) return [];
  const taken = new Set<string>();
  return containers.flatMap((container) =>
    copies(container, ownGroups).flatMap((copy) =>
      Array.from({ length: count }, (_, ordinal) => {
        const id = freshId(context, JSON.stringify([container?.id, [...copy.values()], ordinal]), taken);
        return { id, containerId: container?.id, hostId: host === context.name ? id : container?.hostId, groups: copy };
      }),
    ),
  );
}

function copies(container: Placement | undefined, groups: NodeProperties["groups"]): Groups[] {
  let all: Groups[] = [container?.groups ?? new Map()];
  for (const { name, count } of groups) {
    all = all.flatMap((outer) => {
      const within = [container?.id, ...outer.values()].join("/");
      return Array.from({ length: count }, (_, index) => new Map(outer).set(name, `${within}/${index}`));
    });
  }
  return all;
}

function freshId({ name, physicalName }: Context, spot: string, taken: Set<string>): string {
  for (let salt = 0; ; salt++) {
    const digest = createHash("sha256").update(`${physicalName} ${spot} ${salt}`).digest();
    const id = `${name}_${digest.readUIntBE(0, 6).toString(36).padStart(6, "0").slice(-6)}`;
    if (taken.has(id)) continue;
    taken.add(id);
    return id;
  }
}

/** Those in the same copy as `one` of the innermost scaling group that they share. All of them, if there is none. */
export function inSameGroup<Other extends { readonly placement: Placement }>(
  one: Placement,
  others: readonly Other[],
): readonly Other[] {
  for (const [name, copy] of [...one.groups].reverse()) {
    const beside = others.filter(({ placement }) => placement.groups.get(name) === copy);
    if (beside.length > 0) return beside;
  }
  return others;
}
