import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { resourcesOf } from "../support/history.ts";
import { web } from "../support/templates.ts";
import { onMoto, startWorld } from "../support/world.ts";
import { admitted, deploy, hot, instanceOf, interfaceOf, server } from "./templates.ts";

const open = (port) => [{ IpProtocol: "tcp", FromPort: port, ToPort: port, IpRanges: [{ CidrIp: "0.0.0.0/0" }] }];

async function drifting() {
  const world = await startWorld();
  await deploy(world, web());
  const ids = await idsOf(world, "s");
  const table = async () =>
    (await world.ec2("DescribeRouteTables", { Filters: [{ Name: "association.subnet-id", Values: [ids.subnet] }] }))
      .RouteTables[0];
  const addresses = async () => (await world.ec2("DescribeAddresses", {})).Addresses;

  /** Why each resource fails its check. */
  async function findings() {
    expect((await world.act("s", "check")).stack_status).toBe("CHECK_FAILED");
    const failed = Object.entries(await resourcesOf(world, "s")).filter(
      ([, one]) => one.resource_status === "CHECK_FAILED",
    );
    return Object.fromEntries(failed.map(([name, one]) => [name, one.resource_status_reason]));
  }

  /** Updates with the same template, sees that all is well again, and gives the names of what was replaced. */
  async function repair() {
    const before = { ...ids };
    const { outputs } = await succeeds(world.update("s", web()));
    Object.assign(ids, await idsOf(world, "s"));
    expect(await instanceOf(world, ids.server)).toMatchObject({ InstanceType: "t3.small", State: { Name: "running" } });
    expect((await interfaceOf(world, ids.port)).Attachment.InstanceId).toBe(outputs.instance);
    expect(await addresses()).toMatchObject([{ PublicIp: outputs.address, NetworkInterfaceId: ids.port }]);
    expect(await admitted(world, ids.port)).toEqual(["80 0.0.0.0/0"]);
    expect((await table()).Routes).toContainEqual(
      expect.objectContaining({ GatewayId: expect.stringMatching(/^igw-/) }),
    );
    await succeeds(world.act("s", "check"));
    return replaced(before, ids);
  }
  return { world, ids, table, addresses, findings, repair };
}

test("settings changed by hand are named by check, and put back in place by the next update", async () => {
  const { world, ids, table, addresses, findings, repair } = await drifting();
  const [{ GroupId }] = (await interfaceOf(world, ids.port)).Groups;
  await world.ec2("AuthorizeSecurityGroupIngress", { GroupId, IpPermissions: open(22) });
  await world.ec2("RevokeSecurityGroupIngress", { GroupId, IpPermissions: open(80) });
  await world.ec2("DeleteRoute", { RouteTableId: (await table()).RouteTableId, DestinationCidrBlock: "0.0.0.0/0" });
  await world.ec2("DisassociateAddress", { AssociationId: (await addresses())[0].AssociationId });
  await world.ec2("StopInstances", { InstanceIds: [ids.server] });
  await world.ec2("ModifyInstanceAttribute", { InstanceId: ids.server, InstanceType: { Value: "t3.large" } });
  await world.ec2("StartInstances", { InstanceIds: [ids.server] });
  expect(await findings()).toEqual({
    port: expect.stringMatching(/22-22 from 0.0.0.0\/0" was added.*80-80 from 0.0.0.0\/0" was removed/),
    link: expect.stringContaining("route"),
    address: expect.stringContaining("Elastic IP association"),
    server: expect.stringContaining("the instance type is t3.large, not t3.small"),
  });
  expect(await repair()).toEqual([]);
  await expectCleanDelete(world, "s");
});

// Where EC2 refuses a second association for a subnet, moto answers with the first.
test.skipIf(onMoto)("routing that is pointed elsewhere by hand is taken back", async () => {
  const { world, ids, table, findings, repair } = await drifting();
  const { RouteTableId, VpcId, Associations } = await table();
  await world.ec2("ReplaceRoute", { RouteTableId, DestinationCidrBlock: "0.0.0.0/0", NetworkInterfaceId: ids.port });
  const { RouteTable: other } = await world.ec2("CreateRouteTable", { VpcId });
  await world.ec2("ReplaceRouteTableAssociation", {
    AssociationId: Associations[0].RouteTableAssociationId,
    RouteTableId: other.RouteTableId,
  });
  expect(await findings()).toEqual({
    link: expect.stringMatching(/association .* is missing.*no longer leads to igw-/),
  });
  world.sandbox.inject({ action: "ReplaceRouteTableAssociation", fault: { code: "UnauthorizedOperation" } });
  expect((await world.update("s", web())).stack_status_reason).toContain(`hearth:install=${world.host.ports.install}`);
  expect(await findings()).toEqual({ link: expect.stringContaining("route table association") });
  expect(await repair()).toEqual([]);
  expect((await table()).RouteTableId).toBe(RouteTableId);
});

test("what is deleted by hand is named by check, and made again by the next update", async () => {
  const { world, ids, addresses, findings, repair } = await drifting();
  await world.ec2("TerminateInstances", { InstanceIds: [ids.server] });
  await world.ec2("DisassociateAddress", { AssociationId: (await addresses())[0].AssociationId });
  await world.ec2("ReleaseAddress", { AllocationId: ids.address });
  expect(await findings()).toEqual({
    server: expect.stringContaining(ids.server),
    address: expect.stringContaining(ids.address),
  });
  expect(await repair()).toEqual(["address", "server"]);

  await world.ec2("TerminateInstances", { InstanceIds: [ids.server] });
  await world.ec2("DeleteNetworkInterface", { NetworkInterfaceId: ids.port });
  expect(await findings()).toMatchObject({ port: expect.stringContaining(ids.port) });
  expect(await repair()).toEqual(["port", "server"]);
  await expectCleanDelete(world, "s");
});

test("a check names the resources that a failed create never made", async () => {
  const world = await startWorld();
  const first = { type: "OS::Heat::TestResource", properties: { fail: true } };
  await world.create("s", hot({ first, second: { ...server(), depends_on: "first" } }));
  expect(await world.act("s", "check")).toMatchObject({
    stack_status: "CHECK_FAILED",
    stack_status_reason: expect.stringContaining("resources.second: It was never made."),
  });
});
