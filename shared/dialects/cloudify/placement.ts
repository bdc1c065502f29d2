import { TemplateError } from "../../template/diagnostics.ts";
import { nestGroups, type ScalingGroup } from "./groups.ts";
import type { Nodes } from "./nodes.ts";

/** Where a node's instances are. */
export interface Placement {
  /** The Compute node that it is, or is in. */
  readonly host: string | undefined;
  /** The outermost node that it is in, or else itself. */
  readonly top: string;
  /** Those that it is in, itself or through its container, outermost first. */
  readonly groups: readonly ScalingGroup[];
}

/** `order` has each node after its container. Throws TemplateError. */
export function placeNodes(
  nodes: Nodes,
  order: readonly string[],
  groups: readonly ScalingGroup[],
  spend: (entries: number) => void,
): Map<string, Placement> {
  const chains = nestGroups(groups);
  const placements = new Map<string, Placement>();
  // A group is repeated in one place, so its outermost nodes are all free, or all in the same node.
  const homes = new Map<ScalingGroup, { readonly name: string; readonly top: string | undefined }>();
  for (const name of order) {
    const node = nodes.get(name);
    const outer = node?.container === undefined ? undefined : placements.get(node.container);
    const inherited = new Set(outer?.groups);
    const own = (chains.get(name) ?? []).filter((group) => !inherited.has(group));
    spend(inherited.size + own.length);
    for (const group of own) {
      const home = homes.get(group) ?? { name, top: outer?.top };
      homes.set(group, home);
      if (home.top === outer?.top) continue;
      const message = `"${home.name}" and "${name}" cannot be scaled together in the group "${group.name}", because they are not in the same container. Put their containers in the group.`;
      throw new TemplateError("InvalidGroup", message, group.at);
    }
    const host = node?.types.includes("cloudify.nodes.Compute") ? name : outer?.host;
    placements.set(name, { host, top: outer?.top ?? name, groups: [...inherited, ...own] });
  }
  return placements;
}
