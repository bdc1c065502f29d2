import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { startWorld } from "../support/world.ts";
import {
  admitted,
  deploy,
  floatingIp,
  group,
  groupsOf,
  hot,
  neutron,
  port,
  ref,
  routedNetwork,
  tcp,
} from "./templates.ts";

const rule = (security_group, number, more = {}) =>
  neutron("SecurityGroupRule", { security_group, ...tcp(number), ...more });

test("rules join groups that name each other and the default group, and open only a port with a floating IP", async () => {
  const world = await startWorld();
  const template = (number) =>
    hot({
      ...routedNetwork(),
      web: group(),
      db: group(),
      front: port({ security_groups: [ref("web"), "default"] }),
      back: port({ security_groups: [ref("db"), "default"] }),
      ip: floatingIp("front"),
      to_db: rule(ref("db"), 5432, { remote_group: ref("web") }),
      to_web: rule(ref("web"), 8080, { remote_group: ref("db") }),
      http: rule(ref("web"), number),
      ssh: rule("default", 22),
    });
  await deploy(world, template(80));
  const { front, back } = await idsOf(world, "s");
  expect(await admitted(world, front)).toEqual(["22 0.0.0.0/0", "80 0.0.0.0/0"]);
  expect(await admitted(world, back)).toEqual(["22 10.0.0.0/8"]);
  for (const [to, from, number] of [
    [back, front, 5432],
    [front, back, 8080],
  ] as const) {
    const permissions = (await groupsOf(world, to))
      .flatMap((one) => one.IpPermissions)
      .filter((one) => one.FromPort === number);
    const peers = permissions.flatMap((one) => one.UserIdGroupPairs).map((one) => one.GroupId);
    expect((await groupsOf(world, from)).filter((one) => peers.includes(one.GroupId))).toHaveLength(1);
  }

  await succeeds(world.update("s", template(443)));
  expect(await admitted(world, front)).toEqual(["22 0.0.0.0/0", "443 0.0.0.0/0"]);
  await expectCleanDelete(world, "s");
});

test("a group that exists gets a rule only if it is tagged for that, and never a public one", async () => {
  const world = await startWorld();
  await deploy(world, hot({ any: group() }), "first");
  const { SecurityGroups } = await world.ec2("DescribeSecurityGroups", {});
  const tag = SecurityGroups.flatMap((one) => one.Tags ?? []).find((one) => one.Key === "hearth:install");
  const make = async (GroupName) =>
    (await world.ec2("CreateSecurityGroup", { GroupName, Description: "old", VpcId: SecurityGroups[0].VpcId })).GroupId;
  const [offered, kept] = [await make("offered"), await make("kept")];
  await world.ec2("CreateTags", { Resources: [offered], Tags: [tag] });
  const permissions = async (id) =>
    (await world.ec2("DescribeSecurityGroups", { GroupIds: [id] })).SecurityGroups[0].IpPermissions;
  const blocks = async (id) =>
    (await permissions(id)).flatMap((one) => one.IpRanges.map((range) => range.CidrIp)).sort();

  await deploy(world, hot({ a: rule(offered, 22), b: rule(kept, 22) }));
  expect(await blocks(offered)).toEqual(["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]);
  expect(await blocks(kept)).toEqual([]);

  const IpPermissions = [{ IpProtocol: "tcp", FromPort: 22, ToPort: 22, IpRanges: [{ CidrIp: "10.0.0.0/8" }] }];
  await world.ec2("RevokeSecurityGroupIngress", { GroupId: offered, IpPermissions });
  expect((await world.act("s", "check")).stack_status).toBe("CHECK_FAILED");
  await succeeds(world.remove("s"));
  expect(await blocks(offered)).toEqual([]);
});

test("another stack's group is found by name or UUID, though nothing there uses it", async () => {
  const world = await startWorld();
  const base = hot(
    { shared: neutron("SecurityGroup", { name: "shared", rules: [tcp(80)] }), ssh: rule("shared", 22) },
    { id: ref("shared") },
  );
  const { id } = await deploy(world, base, "base");
  await deploy(
    world,
    hot({
      ...routedNetwork(),
      front: port({ security_groups: ["shared"] }),
      back: port({ security_groups: [id] }),
      ip: floatingIp("front"),
    }),
  );
  const { front, back } = await idsOf(world, "s");
  expect(await admitted(world, front)).toEqual(["22 0.0.0.0/0", "80 0.0.0.0/0"]);
  expect(await admitted(world, back)).toEqual(["22 10.0.0.0/8", "80 10.0.0.0/8"]);
  await expectCleanDelete(world, "base", "s");
});
