import { setTimeout as sleep } from "node:timers/promises";
import type { World } from "../support/world.ts";

interface Resource {
  resource_name: string;
  resource_type: string;
  resource_status: string;
  required_by: string[];
  links: { rel: string; href: string }[];
}

const linkOf = ({ links }: Resource, rel: string) =>
  String(links.find((link) => link.rel === rel)?.href.replace(/^.*?(?=\/stacks\/)/, ""));

/** What healthy guests would send to end a resource's wait, and to which resource. */
function answersTo(waiter: Resource, all: Resource[], id: string): [Resource, object][] {
  if (waiter.resource_type.endsWith("Deployment"))
    return [[waiter, { deploy_status_code: 0, deploy_stdout: "", deploy_stderr: "" }]];
  if (!waiter.resource_type.endsWith("WaitCondition")) return [];
  return all
    .filter(
      (one) => one.resource_type.endsWith("WaitConditionHandle") && linkOf(one, "stack") === linkOf(waiter, "stack"),
    )
    .filter((handle) => handle.required_by.includes(waiter.resource_name))
    .map((handle) => [
      handle,
      handle.resource_type.startsWith("AWS")
        ? { Status: "SUCCESS", Reason: "up", Data: "up", UniqueId: id }
        : { status: "SUCCESS", data: "up", id },
    ]);
}

/** No guest boots, so this signals for them until the stack's operation ends. It returns the API's stack object. */
export async function playGuests(world: World, path: string) {
  for (let round = 1; round < 400; round++, await sleep(50)) {
    const { stack } = (await world.call("GET", path)).json;
    if (!stack.stack_status.endsWith("_IN_PROGRESS")) return stack;
    const all: Resource[] = (await world.call("GET", `${path}/resources?nested_depth=5`)).json.resources;
    for (const waiter of all.filter((one) => one.resource_status.endsWith("_IN_PROGRESS"))) {
      for (const [target, signal] of answersTo(waiter, all, `${round}`))
        await world.call("POST", `${linkOf(target, "self")}/signal`, signal);
    }
  }
  throw new Error(`${path} is still in progress, although every guest has signalled.`);
}
