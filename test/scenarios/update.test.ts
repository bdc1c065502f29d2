import { describe, expect, test } from "vitest";
import { history, mutations, resourcesOf } from "../support/history.ts";
import { hot, outputs, ref, server, value, web, webResources } from "../support/templates.ts";
import { onMoto, startWorld, type World } from "../support/world.ts";

const webWith = (changes: object, ...without: string[]) => {
  const resources = Object.entries({ ...webResources(), ...changes }).filter(([name]) => !without.includes(name));
  return hot(Object.fromEntries(resources), outputs({ instance: ref("server") }));
};
const onPort = (properties: object, rest?: object) => ({
  server: server({ networks: [{ port: ref("port") }], ...properties }, rest),
});
const ids = async (world: World) =>
  Object.fromEntries(
    Object.entries(await resourcesOf(world, "web")).map(([name, one]) => [name, one.physical_resource_id]),
  );
const instances = async (world: World) =>
  (await world.ec2("DescribeInstances", {})).Reservations?.flatMap((one) => one.Instances ?? []).filter(
    (one) => one.State?.Name === "running",
  );
const expectCleanDelete = async (world: World) => {
  expect((await world.remove("web")).stack_status_reason).toMatch(/successfully/);
  expect(await world.leftovers()).toEqual([]);
};

test.skipIf(onMoto)("an unchanged template makes no mutating call, and tells of no resource", async () => {
  const world = await startWorld();
  await world.create("web", web());
  const [calls, events] = [mutations(world).length, (await history(world, "web")).length];
  expect((await world.update("web", web())).stack_status).toBe("UPDATE_COMPLETE");
  expect(mutations(world).slice(calls)).toEqual([]);
  expect((await history(world, "web")).slice(events)).toEqual(["web UPDATE_IN_PROGRESS", "web UPDATE_COMPLETE"]);
});

test("a resize keeps the instance, and a new script replaces it on the same port", async () => {
  const world = await startWorld();
  await world.create("web", web());
  const before = await ids(world);
  await world.update("web", webWith(onPort({ flavor: "t3.medium" })));
  expect(await instances(world)).toMatchObject([{ InstanceId: before.server, InstanceType: "t3.medium" }]);

  const stack = await world.update("web", webWith(onPort({ user_data: "#!/bin/sh\ntrue" })));
  expect(stack.stack_status_reason).toMatch(/successfully/);
  expect(stack.outputs.instance).not.toBe(before.server);
  expect(await ids(world)).toEqual({ ...before, server: stack.outputs.instance });
  expect(await instances(world)).toMatchObject([{ InstanceId: stack.outputs.instance }]);
  await expectCleanDelete(world);
});

test("a new range replaces the subnet and all that is in it, but keeps the floating IP", async () => {
  const world = await startWorld();
  await world.create("web", web());
  const before = await ids(world);
  const subnet = { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.1.0.0/23" } };
  expect((await world.update("web", webWith({ subnet }))).stack_status_reason).toMatch(/successfully/);
  const after = await ids(world);
  expect(
    Object.keys(after)
      .filter((name) => after[name] !== before[name])
      .sort(),
  ).toEqual(["link", "port", "server", "subnet"]);
  expect((await world.ec2("DescribeAddresses", {})).Addresses).toMatchObject([
    { AllocationId: before.address, NetworkInterfaceId: after.port },
  ]);
  await expectCleanDelete(world);
});

test("removing the floating IP shuts the port to the internet again", async () => {
  const world = await startWorld();
  await world.create("web", web());
  const { port } = await ids(world);
  const sources = async () => {
    const { NetworkInterfaces } = await world.ec2("DescribeNetworkInterfaces", { NetworkInterfaceIds: [port] });
    const GroupIds = NetworkInterfaces?.[0]?.Groups?.map((group) => String(group.GroupId));
    const { SecurityGroups = [] } = await world.ec2("DescribeSecurityGroups", { GroupIds });
    return SecurityGroups.flatMap((group) => group.IpPermissions ?? []).flatMap((rule) =>
      rule.IpRanges?.map((range) => range.CidrIp),
    );
  };
  expect(await sources()).toContain("0.0.0.0/0");
  expect((await world.update("web", webWith({}, "address"))).stack_status_reason).toMatch(/successfully/);
  expect(await sources()).not.toContain("0.0.0.0/0");
  await expectCleanDelete(world);
});

test("renaming every resource moves their addresses and ranges to the new ones", async () => {
  const world = await startWorld();
  const template = (prefix: string) =>
    hot({
      [`${prefix}net`]: { type: "OS::Neutron::Net" },
      [`${prefix}subnet`]: {
        type: "OS::Neutron::Subnet",
        properties: { network: ref(`${prefix}net`), cidr: "10.2.0.0/24" },
      },
      [`${prefix}server`]: server({ networks: [{ network: ref(`${prefix}net`), fixed_ip: "10.2.0.9" }] }),
    });
  await world.create("web", template("old"));
  expect((await world.update("web", template("new"))).stack_status_reason).toMatch(/successfully/);
  expect(await instances(world)).toMatchObject([{ InstanceId: (await ids(world)).newserver }]);
  await expectCleanDelete(world);
});

describe("rollback", () => {
  const broken = { type: "OS::Heat::TestResource", properties: { fail: true }, depends_on: "server" };

  test("of a create leaves nothing", async () => {
    const world = await startWorld();
    const stack = await world.create("web", webWith({ broken }), { disable_rollback: false });
    expect(stack.stack_status).toBe("ROLLBACK_COMPLETE");
    expect(await world.leftovers()).toEqual([]);
    expect((await world.update("web", web())).stack_status).toBe("UPDATE_COMPLETE");
  });

  test("of a replacement puts back the very server that was there", async () => {
    const world = await startWorld();
    const template = (user_data: string, more = {}) =>
      hot({ server: server({ user_data }), ...more }, outputs({ instance: ref("server") }));
    const { outputs: before } = await world.create("web", template("one"));
    const stack = await world.update("web", template("two", { broken }), { disable_rollback: false });
    expect([stack.stack_status, stack.outputs]).toEqual(["ROLLBACK_COMPLETE", before]);
    expect(await instances(world)).toMatchObject([{ InstanceId: before.instance }]);
    expect(await history(world, "web")).toContain("web UPDATE_FAILED");
    await expectCleanDelete(world);
  });

  test("makes again what had to be deleted first", async () => {
    const world = await startWorld();
    await world.create("web", web());
    const stack = await world.update("web", webWith({ ...onPort({ user_data: "two" }), broken }), {
      disable_rollback: false,
    });
    expect(stack.stack_status).toBe("ROLLBACK_COMPLETE");
    expect(await instances(world)).toMatchObject([{ InstanceId: stack.outputs.instance }]);
    await expectCleanDelete(world);
  });
});

test("Retain leaves a server running, with the network that it needs", async () => {
  const world = await startWorld();
  const { outputs } = await world.create(
    "web",
    webWith({ ...onPort({}, { deletion_policy: "Retain" }), note: value(1) }),
  );
  expect((await world.remove("web")).stack_status_reason).toMatch(/successfully/);
  expect(await instances(world)).toMatchObject([{ InstanceId: outputs.instance }]);
  expect((await world.ec2("DescribeAddresses", {})).Addresses).toEqual([]);
});
