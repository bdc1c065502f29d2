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

interface Placed {
  readonly placement: Placement;
}

// Each instance of a node asks about the same list, which would otherwise be searched once for each.
const BY_COPY = new WeakMap<readonly Placed[], Map<string, Placed[]>>();

/** Those in the same copy as `one` of the innermost scaling group that they share. All of them, if there is none. */
export function inSameGroup<Other extends Placed>(one: Placement, others: readonly Other[]): readonly Other[] {
  const index = BY_COPY.get(others) ?? byCopy(others);
  BY_COPY.set(others, index);
  const beside = [...one.groups].map(([name, copy]) => index.get(`${name} ${copy}`)).findLast(Boolean);
  return (beside as Other[] | undefined) ?? others;
}

function byCopy(instances: readonly Placed[]): Map<string, Placed[]> {
  const index = new Map<string, Placed[]>();
  for (const instance of instances) {
    for (const [name, copy] of instance.placement.groups) {
      const members = index.get(`${name} ${copy}`) ?? [];
      members.push(instance);
      index.set(`${name} ${copy}`, members);
    }
  }
  return index;
}
