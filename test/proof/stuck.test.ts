import { randomBytes } from "node:crypto";
import { expect, test, vi } from "vitest";
import { heat } from "../support/boot.ts";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { history, mutations } from "../support/history.ts";
import { attr, hot, outputs, ref, server, value } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

const OVER_AN_ITEM = 450 * 1024;

/** Text that is still too large for an item once it is compressed. */
const bulk = () => randomBytes(OVER_AN_ITEM).toString("base64");
const count = (world: World, action: string) => world.sandbox.calls.filter((call) => call.action === action).length;
const instances = async (world: World) => (await world.leftovers()).filter((id) => id.startsWith("i-"));
const volume = (size = 1) => ({ type: "OS::Cinder::Volume", properties: { size } });

test("a cloud error too long to store fails the create or delete, with the start of the error", async () => {
  const world = await startWorld();
  const fault = { code: "InvalidParameterValue", message: `It begins so. ${bulk()}` };
  world.sandbox.inject({ action: "CreateVolume", fault });
  const created = await world.create("s", hot({ disk: volume() }));
  await succeeds(world.patch("s", {}));
  const withdraw = world.sandbox.inject({ action: "DeleteVolume", fault, times: Infinity });
  const deleted = await world.remove("s");
  expect([created.stack_status, deleted.stack_status]).toEqual(["CREATE_FAILED", "DELETE_FAILED"]);
  for (const { stack_status_reason: reason } of [created, deleted]) {
    expect(reason).toContain("It begins so.");
    expect(reason.length).toBeLessThan(5000);
  }
  withdraw();
  await expectCleanDelete(world, "s");
});

test.each(["is booting", "was launched without a reply"])(
  "a cancel while a replacement %s keeps the old server and removes the new",
  async (moment) => {
    const world = await startWorld();
    const template = (user_data: string) => hot({ vm: server({ user_data }) }, outputs({ id: ref("vm") }));
    const { id } = (await world.create("s", template("old"))).outputs;
    world.sandbox.configure({ bootMs: 120_000 });
    if (moment !== "is booting") world.sandbox.inject({ action: "RunInstances", fault: "lost-reply" });
    world.clock.hold();
    await world.call("PUT", world.path("s"), { template: template("new") });
    await expect.poll(() => world.clock.sleeping, { timeout: 20_000 }).toBe(1);
    expect(await instances(world)).toHaveLength(2);
    await world.call("POST", `${world.path("s")}/actions`, { cancel_update: null });
    world.clock.release();
    expect(await world.settle("s")).toMatchObject({ stack_status: "ROLLBACK_COMPLETE", outputs: { id } });
    expect(await instances(world)).toEqual([id]);
    await expectCleanDelete(world, "s");
  },
);

test("a corrected template is taken after a failed rollback, and clears up after both", async () => {
  const world = await startWorld();
  await world.create("s", hot({ kept: volume() }));
  const { kept } = await idsOf(world, "s");
  const fault = { code: "UnauthorizedOperation" };
  const withdraw = world.sandbox.inject({ action: "DeleteVolume", fault, times: Infinity });
  const bad = { ...heat("TestResource", { fail: true }), depends_on: "stray" };
  const failed = await world.update("s", hot({ kept: volume(), stray: volume(), bad }), { disable_rollback: false });
  expect(failed.stack_status).toBe("ROLLBACK_FAILED");
  withdraw();
  expect((await world.update("s", hot({ kept: volume(), added: volume() }))).stack_status).toBe("UPDATE_COMPLETE");
  expect((await world.leftovers()).sort()).toEqual([kept, (await idsOf(world, "s")).added].sort());
  await expectCleanDelete(world, "s");
});

test("security groups that refer to each other are made, dropped by an update, and deleted", async () => {
  const world = await startWorld();
  const group = { type: "OS::Neutron::SecurityGroup" };
  const rule = (own: string, peer: string) => ({
    type: "OS::Neutron::SecurityGroupRule",
    properties: { security_group: ref(own), remote_group: ref(peer), protocol: "tcp" },
  });
  const naming = (name: string, remote_group_id: string) => ({
    ...group,
    properties: { name, rules: [{ protocol: "tcp", remote_mode: "remote_group_id", remote_group_id }] },
  });
  const inline = { c: naming("c", "d"), d: naming("d", "c"), two: server({ security_groups: [ref("c"), ref("d")] }) };
  const apart = { a: group, b: group, ab: rule("a", "b"), ba: rule("b", "a") };
  const peers = async () => {
    const { SecurityGroups } = await world.ec2("DescribeSecurityGroups", {});
    const pairs = SecurityGroups.flatMap(({ GroupId, IpPermissions }) =>
      IpPermissions.flatMap((one) => one.UserIdGroupPairs.map((peer) => [GroupId, peer.GroupId])),
    );
    return pairs.filter(([own, peer]) => own !== peer && pairs.some(([a, b]) => a === peer && b === own));
  };
  await succeeds(
    world.create("s", hot({ ...inline, ...apart, one: server({ security_groups: [ref("a"), ref("b")] }) })),
  );
  expect(await peers()).toHaveLength(4);
  await succeeds(world.update("s", hot(inline)));
  expect(await peers()).toHaveLength(2);
  await expectCleanDelete(world, "s");
});

test("an attached volume goes with its server, even one that is already shutting down", async () => {
  const world = await startWorld();
  world.sandbox.configure({ terminateMs: 90_000 });
  const pair = (n: number) => ({
    [`vm${n}`]: server(),
    [`disk${n}`]: volume(),
    [`link${n}`]: {
      type: "OS::Cinder::VolumeAttachment",
      properties: { instance_uuid: ref(`vm${n}`), volume_id: ref(`disk${n}`) },
    },
  });
  await succeeds(world.create("s", hot({ ...pair(1), ...pair(2) })));
  await world.ec2("TerminateInstances", { InstanceIds: [(await idsOf(world, "s")).vm2] });
  await expectCleanDelete(world, "s");
});

test("NotFound on a fresh id is waited out, by a poll and by a call that uses the id", async () => {
  const world = await startWorld();
  world.sandbox.configure({ describeLagMs: 40_000 });
  const notFound = (code: string, prefix: string) => ({
    code,
    get message() {
      return `The ID '${world.sandbox.leftovers().find((id) => id.startsWith(prefix))}' does not exist`;
    },
  });
  world.sandbox.inject({ action: "CreateSubnet", fault: notFound("InvalidVpcID.NotFound", "vpc-"), times: 2 });
  world.sandbox.inject({
    action: "RunInstances",
    fault: notFound("InvalidNetworkInterfaceID.NotFound", "eni-"),
    times: 2,
  });
  const net = { type: "OS::Neutron::Net" };
  const subnet = { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.1.0.0/24" } };
  await succeeds(world.create("s", hot({ net, subnet, vm: server({ networks: [{ subnet: ref("subnet") }] }) })));
  expect([count(world, "CreateVpc"), count(world, "CreateSubnet"), count(world, "RunInstances")]).toEqual([1, 3, 3]);
  expect(await instances(world)).toHaveLength(1);
  await expectCleanDelete(world, "s");
});

test("a throttled poll backs off, and is taken neither for a failure nor for a resource that has gone", async () => {
  const world = await startWorld();
  world.sandbox.configure({ bootMs: 30_000, terminateMs: 30_000 });
  const throttle = () => world.sandbox.inject({ action: "DescribeInstances", fault: "throttle", times: 12 });
  const start = world.clock.now();
  throttle();
  await succeeds(world.create("s", hot({ vm: server() })));
  expect(count(world, "DescribeInstances")).toBeGreaterThan(12);
  expect(world.clock.now() - start).toBeGreaterThan(30_000);
  expect(count(world, "RunInstances")).toBe(1);
  throttle();
  await expectCleanDelete(world, "s");
  expect((await history(world, "s")).join()).not.toContain("FAILED");
});

test("a template, a journal entry and an output of over 400 KB are stored, read back and deleted", async () => {
  const world = await startWorld();
  const text = bulk();
  const template = hot({ big: value(text) }, outputs({ big: attr("big", "value") }));
  expect((await succeeds(world.create("s", template))).outputs.big === text).toBe(true);
  const stored = (await world.call("GET", `${world.path("s")}/template`)).json;
  expect(stored.resources.big.properties.value === text).toBe(true);
  expect((await world.call("GET", "/stacks")).json.stacks).toHaveLength(1);
  expect(await history(world, "s")).toContain("big CREATE_COMPLETE");
  await expectCleanDelete(world, "s");
});

test("an execution near its history limit hands over, more often than a crashing one may", async () => {
  const world = await startWorld();
  const { executions } = world.host.ports;
  const start = executions.start.bind(executions);
  // Each begins a few dozen rounds short of its budget. test/local/executions.test.ts has the limit itself.
  const started = vi
    .spyOn(executions, "start")
    .mockImplementation((name, cursor) => start(name, { ...cursor, historyEvents: 19_000 }));
  world.sandbox.configure({ bootMs: 55 * 60_000 });
  await succeeds(world.create("s", hot({ vm: server() })));
  expect(new Set(started.mock.calls.map(([name]) => name)).size).toBeGreaterThan(4);
  expect(mutations(world).filter((action) => action === "RunInstances")).toHaveLength(1);
  expect(world.logs.join()).not.toContain("An execution failed");
});

test.runIf(process.env.HEARTH_TEST_FULL)("a wait of six hours never reaches the real history limit", async () => {
  const world = await startWorld();
  const started = vi.spyOn(world.host.ports.executions, "start");
  world.sandbox.configure({ bootMs: 6 * 60 * 60_000 });
  await succeeds(world.create("s", hot({ vm: server() }), { timeout_mins: 600 }));
  expect(new Set(started.mock.calls.map(([name]) => name)).size).toBeGreaterThan(1);
  expect(world.logs.join()).not.toContain("An execution failed");
});
