import type { ResourceRecord, StackRecord, State } from "../../shared/engine/state.ts";
import { entityNotFound } from "./errors.ts";
import { addressedStack, type Found } from "./find-stack.ts";
import { type ProjectRequest, pathParameter } from "./request.ts";

/** A resource, as one of its stack's. */
export interface Member extends Found {
  readonly resource: ResourceRecord;
  readonly requiredBy: readonly string[];
  readonly nested: StackRecord | undefined;
}

type ByName = Map<string, ResourceRecord>;

export async function addressedMember(request: ProjectRequest): Promise<Member> {
  const name = pathParameter(request, "resource");
  const member = membersOf(await addressedStack(request)).find(({ resource }) => resource.name === name);
  if (!member) throw entityNotFound("Resource", name);
  return member;
}

/** A stack's resources, each followed by those nested in it, down to `depth` levels. */
export function membersOf({ state, stack }: Found, depth = 0): Member[] {
  const stacks = currentResources(state);

  function walk(stack: StackRecord, depth: number): Member[] {
    const byName: ByName = stacks.get(stack.id) ?? new Map();
    const dependants = dependantsIn(byName);
    return [...new Set([...stack.members, ...byName.keys()])].flatMap((name) => {
      const resource = byName.get(name);
      if (!resource) return [];
      const nested = resource.nestedStackId ? state.tables.stacks.get(resource.nestedStackId) : undefined;
      const member = { state, stack, resource, nested, requiredBy: dependants.get(name) ?? [] };
      return nested && depth > 0 ? [member, ...walk(nested, depth - 1)] : [member];
    });
  }

  return walk(stack, depth);
}

/** By stack id. A retired resource is still being deleted, so it shows unless another has taken its name. */
function currentResources(state: State): Map<string, ByName> {
  const stacks = new Map<string, ByName>();
  for (const resource of state.tables.resources.values()) {
    const byName: ByName = stacks.get(resource.stackId) ?? new Map();
    stacks.set(resource.stackId, byName);
    if (byName.get(resource.name)?.retired !== false) byName.set(resource.name, resource);
  }
  return stacks;
}

function dependantsIn(byName: ByName): Map<string, string[]> {
  const dependants = new Map<string, string[]>([...byName.keys()].map((name) => [name, []]));
  for (const { name, dependsOn } of byName.values()) {
    for (const needed of dependsOn) dependants.get(needed)?.push(name);
  }
  return dependants;
}
