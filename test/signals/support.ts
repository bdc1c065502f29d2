import { expect, vi } from "vitest";
import { ref } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

export const handle = (properties = {}) => ({ type: "OS::Heat::WaitConditionHandle", properties });
export const condition = (properties = {}, rest = {}) => ({
  type: "OS::Heat::WaitCondition",
  properties: { handle: ref("handle"), timeout: 600, ...properties },
  ...rest,
});

/** One in which a wait for a signal lasts. */
export async function patientWorld(options = {}) {
  const world = await startWorld(options);
  world.clock.holdLongWaits();
  return world;
}

export async function resource(world: World, name: string) {
  return (await world.call("GET", `${world.path("s")}/resources/${name}`)).json.resource;
}

export function untilWaiting(world: World, name = "wait", text = "Waiting for signals") {
  const look = async () => expect((await resource(world, name)).resource_status_reason).toContain(text);
  return vi.waitFor(look, { timeout: 20_000, interval: 20 });
}

/** Sends a signal as a guest does. */
export async function send(url: string, body?: unknown, { method = "POST", token = "" } = {}) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetch(url, { method, body: text, headers: token ? { "x-auth-token": token } : {} });
  return { status: response.status, text: await response.text() };
}

/** The URL of a handle, with its token in it. The API masks that until it is in an output. */
export async function urlOf(world: World, name = "handle") {
  const state = await world.host.ports.journal.load((await world.show("s")).id);
  const record = [...state.tables.resources.values()].findLast((one) => one.name === name);
  return `${world.host.url}/guest/${record.choices.get("guest token").value}/signal`;
}
