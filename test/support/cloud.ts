import { expect } from "vitest";
import { resourcesOf } from "./history.ts";
import type { ShownStack, World } from "./world.ts";

/** A stack's physical ids, by resource name. */
export async function idsOf(world: World, stack: string): Promise<Record<string, string>> {
  const resources = Object.entries(await resourcesOf(world, stack));
  return Object.fromEntries(resources.map(([name, one]) => [name, one.physical_resource_id]));
}

/** The names of the resources whose ids differ. */
export const replaced = (before: Record<string, string>, after: Record<string, string>) =>
  Object.keys(after)
    .filter((name) => after[name] !== before[name])
    .sort();

/** Waits for an operation that must complete. */
export async function succeeds(operation: Promise<ShownStack>): Promise<ShownStack> {
  const stack = await operation;
  expect(stack.stack_status, stack.stack_status_reason).toMatch(/_COMPLETE$/);
  return stack;
}

/** Deletes stacks, which must leave nothing in the cloud. */
export async function expectCleanDelete(world: World, ...stacks: string[]): Promise<void> {
  for (const stack of stacks) await succeeds(world.remove(stack));
  expect(await world.leftovers()).toEqual([]);
}
