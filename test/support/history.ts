import type { World } from "./world.ts";

/** A stack's events, oldest first, as "name STATUS". */
export async function history(world: World, stack: string, query = ""): Promise<string[]> {
  const { json } = await world.call("GET", `${world.path(stack)}/events?sort_dir=asc${query}`);
  return json.events.map((event: Record<string, string>) => `${event.resource_name} ${event.resource_status}`);
}

export async function resourcesOf(world: World, stack: string, query = "") {
  const { json } = await world.call("GET", `${world.path(stack)}/resources?${query}`);
  return Object.fromEntries(
    json.resources.map((resource: Record<string, string>) => [resource.resource_name, resource]),
  );
}

export const mutations = (world: World) =>
  world.sandbox.calls.map(({ action }) => action).filter((action) => !/^(Describe|Get)/.test(action));
