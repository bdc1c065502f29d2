import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { resourcesOf } from "../support/history.ts";
import { FLAVOR, IMAGE, onMoto, startWorld, type World } from "../support/world.ts";
import { admitted, instanceOf, interfaceOf } from "./templates.ts";

const Ref = (name: string) => ({ Ref: name });
const att = (...path: string[]) => ({ "Fn::GetAtt": path });
const ec2 = (type: string, Properties: object = {}) => ({ Type: `AWS::EC2::${type}`, Properties });
const instance = (more: object = {}) => ec2("Instance", { ImageId: IMAGE, InstanceType: FLAVOR, ...more });
const open = (port: number) => ({ IpProtocol: "tcp", FromPort: `${port}`, ToPort: `${port}`, CidrIp: "0.0.0.0/0" });
const tag = (Key: string, Value: string) => ({ Key, Value });

function cfn(Resources: object, outputs: object = {}) {
  const Outputs = Object.fromEntries(Object.entries(outputs).map(([name, Value]) => [name, { Value }]));
  return { AWSTemplateFormatVersion: "2010-09-09", Resources, Outputs };
}

async function defaultRoute(world: World, id: string | undefined) {
  const { RouteTables } = await world.ec2("DescribeRouteTables", { RouteTableIds: [id] });
  return RouteTables?.[0]?.Routes?.find((route) => route.DestinationCidrBlock === "0.0.0.0/0")?.GatewayId;
}

/** moto's default VPC has none. */
async function addHomeGateway(world: World) {
  const [{ VpcId, RouteTableId } = {}] = (await world.ec2("DescribeRouteTables", {})).RouteTables ?? [];
  const GatewayId = (await world.ec2("CreateInternetGateway", {})).InternetGateway?.InternetGatewayId;
  await world.ec2("AttachInternetGateway", { InternetGatewayId: GatewayId, VpcId });
  await world.ec2("CreateRoute", { RouteTableId, GatewayId, DestinationCidrBlock: "0.0.0.0/0" });
}

const site = ({ port = 80, team = "red", size = FLAVOR } = {}) => ({
  Web: instance({ InstanceType: size, NetworkInterfaces: [{ NetworkInterfaceId: Ref("Nic"), DeviceIndex: "0" }] }),
  Back: instance({
    SubnetId: Ref("Subnet"),
    PrivateIpAddress: "10.5.1.20",
    SourceDestCheck: false,
    SecurityGroupIds: [Ref("Group")],
    Tags: [tag("Name", "back"), tag("team", team)],
  }),
  Ip: ec2("EIP", { Domain: "vpc" }),
  IpLink: ec2("EIPAssociation", { AllocationId: att("Ip", "AllocationId"), NetworkInterfaceId: Ref("Nic") }),
  Nic: ec2("NetworkInterface", { SubnetId: Ref("Subnet"), GroupSet: [Ref("Group")], Description: "front" }),
  Group: ec2("SecurityGroup", { GroupDescription: "web", VpcId: Ref("Vpc"), SecurityGroupIngress: [open(port)] }),
  Link: ec2("SubnetRouteTableAssociation", { RouteTableId: Ref("Table"), SubnetId: Ref("Subnet") }),
  Table: ec2("RouteTable", { VpcId: Ref("Vpc"), Tags: [tag("team", team)] }),
  Attachment: ec2("VPCGatewayAttachment", { VpcId: Ref("Vpc"), InternetGatewayId: Ref("Gateway") }),
  Gateway: ec2("InternetGateway", { Tags: [tag("team", team)] }),
  Subnet: ec2("Subnet", {
    VpcId: Ref("Vpc"),
    CidrBlock: "10.5.1.0/24",
    AvailabilityZone: { "Fn::Select": ["1", { "Fn::GetAZs": "" }] },
    Tags: [tag("team", team)],
  }),
  Vpc: ec2("VPC", { CidrBlock: "10.5.0.0/20", Tags: [tag("team", team)] }),
});

test("a VPC written with no ordering is created, updated, checked, repaired and deleted", async () => {
  const world = await startWorld();
  const shown = {
    ip: Ref("Ip"),
    web: att("Web", "PublicIp"),
    back: att("Back", "PublicIp"),
    zone: att("Back", "AvailabilityZone"),
  };
  const { outputs } = await succeeds(world.create("s", cfn(site(), shown)));
  const ids = await idsOf(world, "s");
  const { Subnets } = await world.ec2("DescribeSubnets", { SubnetIds: [ids.Subnet] });
  expect(Subnets).toMatchObject([{ VpcId: ids.Vpc, CidrBlock: "10.5.1.0/24", AvailabilityZone: outputs.zone }]);
  expect(outputs).toMatchObject({ web: outputs.ip, back: "10.5.1.20", zone: expect.stringMatching(/b$/) });
  expect((await world.ec2("DescribeVpcs", { VpcIds: [ids.Vpc] })).Vpcs).toMatchObject([{ CidrBlock: "10.5.0.0/20" }]);
  expect(await defaultRoute(world, ids.Table)).toBe(ids.Gateway);
  const { Addresses } = await world.ec2("DescribeAddresses", {});
  expect(Addresses).toMatchObject([{ PublicIp: outputs.ip, NetworkInterfaceId: ids.Nic }]);
  expect(await interfaceOf(world, ids.Nic)).toMatchObject({
    Description: "front",
    Attachment: { InstanceId: ids.Web },
  });
  const backNic = (await instanceOf(world, ids.Back)).NetworkInterfaces[0].NetworkInterfaceId;
  expect(await interfaceOf(world, backNic)).toMatchObject({ SourceDestCheck: false, PrivateIpAddress: "10.5.1.20" });
  expect(await admitted(world, ids.Nic)).toEqual(["80 0.0.0.0/0"]);
  expect(await admitted(world, backNic)).toEqual(["80 10.0.0.0/8"]);

  const changed = site({ port: 443, team: "blue", size: "t3.medium" });
  await succeeds(world.update("s", cfn(changed)));
  expect(replaced(ids, await idsOf(world, "s"))).toEqual([]);
  expect(await admitted(world, ids.Nic)).toEqual(["443 0.0.0.0/0"]);
  expect((await instanceOf(world, ids.Web)).InstanceType).toBe("t3.medium");
  const blue = async () => {
    const Filters = [{ Name: "tag:team", Values: ["blue"] }];
    const kinds = ["Vpcs", "Subnets", "RouteTables", "InternetGateways"];
    return Promise.all(kinds.map(async (kind) => (await world.ec2(`Describe${kind}`, { Filters }))[kind].length));
  };
  expect(await blue()).toEqual([1, 1, 1, 1]);
  expect((await instanceOf(world, ids.Back)).Tags).toEqual(
    expect.arrayContaining([tag("Name", "back"), tag("team", "blue")]),
  );

  const retagged = [ids.Vpc, ids.Subnet, ids.Gateway, ids.Back];
  await world.ec2("CreateTags", { Resources: retagged, Tags: [tag("team", "green")] });
  await world.ec2("DeleteRoute", { RouteTableId: ids.Table, DestinationCidrBlock: "0.0.0.0/0" });
  await world.ec2("DisassociateAddress", { AssociationId: Addresses?.[0]?.AssociationId });
  await world.ec2("ModifyNetworkInterfaceAttribute", {
    NetworkInterfaceId: ids.Nic,
    SourceDestCheck: { Value: false },
  });
  await world.act("s", "check");
  const drifted = Object.entries(await resourcesOf(world, "s")).filter(
    ([, one]) => one.resource_status === "CHECK_FAILED",
  );
  expect(drifted.map(([name]) => name)).toEqual(
    expect.arrayContaining(["Back", "Gateway", "IpLink", "Nic", "Subnet", "Table", "Vpc"]),
  );
  await succeeds(world.update("s", cfn(changed)));
  expect(await blue()).toEqual([1, 1, 1, 1]);
  expect(await defaultRoute(world, ids.Table)).toBe(ids.Gateway);
  expect((await world.ec2("DescribeAddresses", {})).Addresses).toMatchObject([{ NetworkInterfaceId: ids.Nic }]);

  const { Attachment: _attachment, IpLink: _link, ...closed } = changed;
  await succeeds(world.update("s", cfn(closed)));
  expect(await defaultRoute(world, ids.Table)).toBeUndefined();
  expect(await admitted(world, ids.Nic)).toEqual(["443 10.0.0.0/8"]);
  await expectCleanDelete(world, "s");
});

test("an instance in the home VPC has its script, metadata and disk, and is closed until it has an EIP", async () => {
  const world = await startWorld();
  if (onMoto) await addHomeGateway(world);
  const before = await world.leftovers();
  const resources = {
    Group: ec2("SecurityGroup", { GroupDescription: "ssh", SecurityGroupIngress: [open(22)] }),
    Box: {
      ...instance({
        SecurityGroups: [Ref("Group")],
        UserData: { "Fn::Base64": "#!/bin/sh\necho hello" },
        BlockDeviceMappings: [{ DeviceName: "/dev/vdc1", Ebs: { VolumeSize: "3" } }],
      }),
      Metadata: { "AWS::CloudFormation::Init": { config: {} } },
    },
  };
  await succeeds(world.create("s", cfn(resources)));
  const { Box } = await idsOf(world, "s");
  const { NetworkInterfaces, BlockDeviceMappings } = await instanceOf(world, Box);
  expect(BlockDeviceMappings).toContainEqual(expect.objectContaining({ DeviceName: "/dev/sdg" }));
  const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId: Box, Attribute: "userData" });
  expect(atob(UserData.Value)).toMatch(/echo hello.*cfn-userdata.*CloudFormation::Init.*cfn-init-data/s);
  const nic = NetworkInterfaces[0].NetworkInterfaceId;
  expect(await admitted(world, nic)).toEqual(["22 172.16.0.0/12"]);

  await succeeds(world.update("s", cfn({ ...resources, Ip: ec2("EIP", { InstanceId: Ref("Box") }) })));
  expect(await admitted(world, nic)).toEqual(["22 0.0.0.0/0"]);
  const link = ec2("EIPAssociation", { EIP: Ref("Ip"), InstanceId: Ref("Box") });
  await succeeds(world.update("s", cfn({ ...resources, Ip: ec2("EIP"), link })));
  expect((await world.ec2("DescribeAddresses", {})).Addresses).toMatchObject([{ NetworkInterfaceId: nic }]);
  await succeeds(world.remove("s"));
  expect(await world.leftovers()).toEqual(before);
});

test("a VPC with a block too large for EC2 is made around its subnet", async () => {
  const world = await startWorld();
  const { Link, Table, Attachment, Gateway, Subnet } = site();
  const Vpc = ec2("VPC", { CidrBlock: "10.0.0.0/8" });
  await succeeds(world.create("s", cfn({ Link, Table, Attachment, Gateway, Subnet, Vpc })));
  const ids = await idsOf(world, "s");
  const Filters = [{ Name: "association.subnet-id", Values: [ids.Subnet] }];
  const [table] = (await world.ec2("DescribeRouteTables", { Filters })).RouteTables ?? [];
  expect(await defaultRoute(world, table?.RouteTableId)).toBe(ids.Gateway);
  await expectCleanDelete(world, "s");
});

test("faults are refused together, in the template's own words", async () => {
  const world = await startWorld();
  const { Vpc, Subnet, Nic, Group, Ip, IpLink } = site();
  const template = cfn({
    ...{ Vpc, Subnet, Nic, Group, Ip, IpLink },
    Outside: ec2("Subnet", { VpcId: Ref("Vpc"), CidrBlock: "10.9.0.0/24" }),
    Lost: ec2("RouteTable", { VpcId: "vpc-0123456789abcdef0" }),
    Blank: instance({ ImageId: "no-such-image" }),
    Both: instance({ NetworkInterfaces: [Ref("Nic")], SecurityGroups: [Ref("Group")] }),
    Vpn: ec2("VPCGatewayAttachment", { VpcId: Ref("Vpc"), VpnGatewayId: "vgw-1" }),
  });
  const { status, text } = await world.call("POST", "/stacks", { stack_name: "s", template });
  expect(status).toBe(400);
  for (const words of ["outside its VPC", "There is no VPC", "no-such-image", "Set GroupSet", "VpnGatewayId"])
    expect(text).toContain(words);
  expect(await world.leftovers()).toEqual([]);
});
