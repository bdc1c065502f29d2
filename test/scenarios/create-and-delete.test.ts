import { expect, test } from "vitest";
import { history, resourcesOf } from "../support/history.ts";
import { hot, server, web } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";

test("a web server is created in the order that Heat implies, and deleted in reverse", async () => {
  const world = await startWorld();
  const stack = await world.create("web", web());
  expect(stack.stack_status_reason).toBe("Stack CREATE completed successfully");

  const { Reservations } = await world.ec2("DescribeInstances", { InstanceIds: [stack.outputs.instance] });
  const instance = Reservations?.[0]?.Instances?.[0];
  expect(instance?.State?.Name).toBe("running");
  expect(instance?.Tags).toContainEqual({ Key: "hearth:stack", Value: stack.id });
  const { Addresses } = await world.ec2("DescribeAddresses", {});
  expect(Addresses).toMatchObject([
    {
      PublicIp: stack.outputs.address,
      NetworkInterfaceId: (await resourcesOf(world, "web")).port.physical_resource_id,
    },
  ]);

  expect((await world.remove("web")).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
  const events = await history(world, "web");
  const inOrder = (first: string, second: string) =>
    expect(events.indexOf(second)).toBeGreaterThan(events.indexOf(first));
  inOrder("subnet CREATE_COMPLETE", "port CREATE_COMPLETE");
  inOrder("link CREATE_COMPLETE", "address CREATE_COMPLETE");
  inOrder("server DELETE_COMPLETE", "port DELETE_IN_PROGRESS");
  inOrder("port DELETE_COMPLETE", "subnet DELETE_IN_PROGRESS");
  inOrder("address DELETE_COMPLETE", "link DELETE_IN_PROGRESS");
});

test("two copies of a template do not clash, and deleting one leaves the other", async () => {
  const world = await startWorld();
  await world.create("first", web());
  const before = await world.leftovers();
  expect((await world.create("second", web())).stack_status).toBe("CREATE_COMPLETE");
  await world.remove("second");
  expect((await world.leftovers()).sort()).toEqual(before.sort());
});

test("a name can be used again once its stack is deleted", async () => {
  const world = await startWorld();
  const first = await world.create("one", hot({ server: server() }));
  expect((await world.call("POST", "/stacks", { stack_name: "one", template: hot({}) })).status).toBe(409);
  await world.remove("one");
  expect((await world.create("one", hot({}))).id).not.toBe(first.id);
});
