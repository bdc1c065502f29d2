import { expect, vi } from "vitest";
import { heat, userDataOf } from "../support/boot.ts";
import { ref, server } from "../support/templates.ts";
import type { World } from "../support/world.ts";

export const host = (properties = {}) => server({ user_data_format: "SOFTWARE_CONFIG", ...properties });
export const script = (config: unknown, rest = {}) => heat("SoftwareConfig", { group: "script", config, ...rest });
export const deployment = (rest = {}) =>
  heat("SoftwareDeployment", { config: ref("config"), server: ref("host"), ...rest });

export const eventually = <T>(look: () => T | Promise<T>) => vi.waitUntil(look, { timeout: 30_000, interval: 20 });

export async function resource(world: World, name: string, stack = "s") {
  return (await world.call("GET", `${world.path(stack)}/resources/${name}`)).json.resource;
}

/** Plays a server's agent, knowing only its user data. */
export async function guestOf(world: World, name = "host", stack = "s") {
  const id = await eventually(async () => (await resource(world, name, stack))?.physical_resource_id);
  const url = /http:[^"\\]+\/metadata/.exec(await userDataOf(world, id))[0];
  const seen = new Set();
  const jobs = async () =>
    (await (await fetch(url)).json()).deployments.map((job) => {
      const given = Object.fromEntries(job.inputs.map(({ name, value }) => [name, value]));
      const answer = async (result = {}) => {
        const body = JSON.stringify({ deploy_status_code: 0, ...result });
        return (await fetch(given.deploy_signal_id, { method: given.deploy_signal_verb, body })).status;
      };
      return { ...job, given, answer };
    });
  /** The first job that it has not been given before. */
  const next = async (action: string) => {
    const job = await eventually(async () => (await jobs()).find(({ id }) => !seen.has(id)));
    seen.add(job.id);
    expect(job.given.deploy_action).toBe(action);
    return job;
  };
  return { id, url, jobs, next };
}
