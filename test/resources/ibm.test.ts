import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { resourcesOf } from "../support/history.ts";
import { onMoto, startWorld } from "../support/world.ts";
import {
  admitted,
  attr,
  floatingIp,
  group,
  hot,
  instanceOf,
  network,
  neutron,
  port,
  ref,
  server,
  tcp,
} from "./templates.ts";

const ibm = (type: string, properties: object = {}, ec2_properties?: object) => ({
  type: `IBM::EC2::${type}`,
  properties,
  ...(ec2_properties && { metadata: { ec2_properties } }),
});

const resource_registry = {
  "OS::Nova::Server": "IBM::EC2::Server",
  "OS::Neutron::Port": "IBM::EC2::Port",
  "OS::Neutron::Net": "IBM::EC2::VPC",
  "OS::Neutron::Subnet": "IBM::EC2::Subnet",
  "OS::Neutron::Router": "IBM::EC2::RouteTable",
  "OS::Neutron::RouterGateway": "IBM::EC2::InternetGateway",
  "OS::Neutron::RouterInterface": "IBM::EC2::RouteTableAssociation",
  "OS::Neutron::SecurityGroup": "IBM::EC2::SecurityGroup",
  "OS::Neutron::FloatingIP": "IBM::EC2::EIP",
};

test("an OpenStack template deploys unchanged under IBM's resource_registry", async () => {
  const world = await startWorld();
  const template = hot(
    {
      ...network(),
      router: neutron("Router"),
      gateway: neutron("RouterGateway", { router_id: ref("router"), network: "public" }),
      link: neutron("RouterInterface", { router: ref("router"), subnet: ref("subnet") }),
      web: group(tcp(80)),
      port: port({ security_groups: [ref("web")] }),
      address: floatingIp("port"),
      server: server({ networks: [{ port: ref("port") }] }),
    },
    { ip: attr("address", "floating_ip_address"), instance: attr("address", "instance_id") },
  );
  const { outputs } = await succeeds(world.create("s", template, { environment: { resource_registry } }));
  const ids = await idsOf(world, "s");
  const { Addresses } = await world.ec2("DescribeAddresses", {});
  expect(Addresses).toMatchObject([{ PublicIp: outputs.ip, NetworkInterfaceId: ids.port }]);
  expect(outputs.instance).toBe(ids.server);
  expect(await admitted(world, ids.port)).toEqual(["80 0.0.0.0/0"]);
  await expectCleanDelete(world, "s");
});

const site = ({ hostnames = false, automatic = false, route = true } = {}) => ({
  net: ibm(
    "VPC",
    { cidr: "10.8.0.0/20", instance_tenancy: "dedicated" },
    { enable_dns_hostnames: hostnames, team: "red" },
  ),
  subnet: ibm(
    "Subnet",
    { network: ref("net"), cidr: "10.8.1.0/24", auto_assign_public_ip: automatic },
    { availability_zone: "us-east-1c", team: "red" },
  ),
  table: ibm("RouteTable", {}, { vpc_id: ref("net") }),
  gateway: ibm("InternetGateway", { router_id: ref("table"), vpc_id: ref("net"), create_route: route }),
  link: ibm("RouteTableAssociation", { router: ref("table"), subnet: ref("subnet") }),
  web: ibm("SecurityGroup", { vpc_id: ref("net"), rules: [tcp(80)] }),
  port: ibm("Port", { network: ref("net"), security_groups: [ref("web")] }),
  server: { ...server({ networks: [{ port: ref("port") }] }), type: "IBM::EC2::Server" },
});

test("the extras are carried out, updated, checked and repaired", async () => {
  const world = await startWorld();
  await succeeds(world.create("s", hot(site({ route: false }))));
  const ids = await idsOf(world, "s");
  const cloud = async () => ({
    hostnames: (await world.ec2("DescribeVpcAttribute", { VpcId: ids.net, Attribute: "enableDnsHostnames" }))
      .EnableDnsHostnames?.Value,
    automatic: (await world.ec2("DescribeSubnets", { SubnetIds: [ids.subnet] })).Subnets?.[0]?.MapPublicIpOnLaunch,
    route: (await world.ec2("DescribeRouteTables", { RouteTableIds: [ids.table] })).RouteTables?.[0]?.Routes?.some(
      ({ GatewayId }) => GatewayId === ids.gateway,
    ),
  });
  const Filters = [{ Name: "tag:team", Values: ["red"] }];
  expect((await world.ec2("DescribeVpcs", { Filters })).Vpcs).toMatchObject([
    { VpcId: ids.net, CidrBlock: "10.8.0.0/20", InstanceTenancy: "dedicated" },
  ]);
  expect((await world.ec2("DescribeSubnets", { Filters })).Subnets).toMatchObject([{ AvailabilityZone: "us-east-1c" }]);
  expect(await cloud()).toEqual({ hostnames: false, automatic: false, route: false });
  expect(await admitted(world, ids.port)).toEqual(["80 10.0.0.0/8"]);

  const all = { hostnames: true, automatic: true, route: true };
  const opened = hot(site(all), { ip: attr("server", "public_ip_address") });
  const { outputs } = await succeeds(world.update("s", opened));
  expect(replaced(ids, await idsOf(world, "s"))).toEqual([]);
  expect(await cloud()).toEqual(all);
  expect(await admitted(world, ids.port)).toEqual(["80 0.0.0.0/0"]);
  // moto gives a running instance no automatic address.
  if (!onMoto) expect(outputs.ip).toBe((await instanceOf(world, ids.server)).PublicIpAddress);

  await world.ec2("ModifyVpcAttribute", { VpcId: ids.net, EnableDnsHostnames: { Value: false } });
  await world.ec2("ModifySubnetAttribute", { SubnetId: ids.subnet, MapPublicIpOnLaunch: { Value: false } });
  await world.ec2("DeleteRoute", { RouteTableId: ids.table, DestinationCidrBlock: "0.0.0.0/0" });
  await world.act("s", "check");
  expect(await resourcesOf(world, "s")).toMatchObject({
    net: { resource_status_reason: expect.stringContaining("DNS hostnames were turned off") },
    subnet: { resource_status_reason: expect.stringContaining("public addresses is false") },
    table: { resource_status: "CHECK_FAILED" },
  });
  await succeeds(world.update("s", opened));
  expect(await cloud()).toEqual(all);

  const eip = {
    address: ibm("EIP"),
    association: ibm("EIPAssociation", { floatingip_id: ref("address"), instance_id: ref("server") }),
  };
  const shown = await succeeds(world.update("s", hot({ ...site(), ...eip }, { eip: attr("address", "show") })));
  const [address] = (await world.ec2("DescribeAddresses", {})).Addresses ?? [];
  expect(shown.outputs.eip).toMatchObject({
    allocation_id: address?.AllocationId,
    association_id: address?.AssociationId,
    public_ip: address?.PublicIp,
    instance_id: ids.server,
    network_interface_id: ids.port,
    region: "us-east-1",
  });
  await expectCleanDelete(world, "s");
});

test("a subnet, route table and group go in a VPC that exists, whose open group is not carried", async () => {
  const world = await startWorld();
  const VpcId = (await world.ec2("CreateVpc", { CidrBlock: "10.9.0.0/16" })).Vpc?.VpcId;
  const InternetGatewayId = (await world.ec2("CreateInternetGateway", {})).InternetGateway?.InternetGatewayId;
  await world.ec2("AttachInternetGateway", { InternetGatewayId, VpcId });
  const { GroupId } = await world.ec2("CreateSecurityGroup", { VpcId, GroupName: "ssh", Description: "ssh" });
  const IpPermissions = [{ IpProtocol: "tcp", FromPort: 22, ToPort: 22, IpRanges: [{ CidrIp: "0.0.0.0/0" }] }];
  await world.ec2("AuthorizeSecurityGroupIngress", { GroupId, IpPermissions });
  const before = await world.leftovers();

  const template = hot({
    subnet: ibm("Subnet", { network: VpcId, cidr: "10.9.1.0/24" }),
    table: ibm("RouteTable", { vpc_id: VpcId }),
    gateway: ibm("InternetGateway", { router_id: ref("table") }),
    link: ibm("RouteTableAssociation", { router: ref("table"), subnet: ref("subnet") }),
    unused: ibm("SecurityGroup", { name: "unused", vpc_id: VpcId }),
    server: server({ networks: [{ subnet: ref("subnet") }], security_groups: [GroupId] }),
  });
  await succeeds(world.create("s", template));
  const ids = await idsOf(world, "s");
  expect(ids.gateway).toBe(InternetGatewayId);
  const { NetworkInterfaces } = await instanceOf(world, ids.server);
  expect(await admitted(world, NetworkInterfaces[0].NetworkInterfaceId)).toEqual(["22 10.0.0.0/8"]);
  const Filters = [
    { Name: "vpc-id", Values: [VpcId] },
    { Name: "tag:Name", Values: ["unused"] },
  ];
  expect((await world.ec2("DescribeSecurityGroups", { Filters })).SecurityGroups).toHaveLength(1);
  await succeeds(world.remove("s"));
  expect(await world.leftovers()).toEqual(before);
});
