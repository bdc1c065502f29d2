import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { onMoto, startWorld } from "../support/world.ts";
import {
  admitted,
  deploy,
  group,
  hot,
  instanceOf,
  interfaceOf,
  neutron,
  port,
  ref,
  routedNetwork,
  server,
  tcp,
} from "./templates.ts";

const ibm = (properties) => ({ ...server(properties), type: "IBM::EC2::Server" });
const side = (name, cidr) => ({
  [`${name}_net`]: neutron("Net"),
  [name]: neutron("Subnet", { network: ref(`${name}_net`), cidr }),
});

async function tableOf(world, subnetId) {
  const Filters = [{ Name: "association.subnet-id", Values: [subnetId] }];
  return (await world.ec2("DescribeRouteTables", { Filters })).RouteTables[0];
}
const hop = (table, block) => table.Routes.find((one) => one.DestinationCidrBlock === block)?.NetworkInterfaceId;
const interfacesOf = async (world, id) =>
  (await instanceOf(world, id)).NetworkInterfaces.toSorted(
    (a, b) => a.Attachment.DeviceIndex - b.Attachment.DeviceIndex,
  );

test("routes follow a NAT instance through a replacement, and go with it", async () => {
  const world = await startWorld();
  const nat = (user_data, nat_routetable = ref("inner_router")) =>
    ibm({
      subnet_id: ref("subnet"),
      networks: [{ fixed_ip: "10.0.0.9" }],
      security_groups: [ref("all")],
      nat_routetable,
      user_data,
    });
  const template = (more) =>
    hot({
      vpn: neutron("ExtraRoute", { router_id: ref("router"), destination: "192.168.7.0/24", nexthop: "10.0.0.9" }),
      ...routedNetwork(),
      ...side("inner", "10.0.1.0/24"),
      inner_router: neutron("Router"),
      inner_link: neutron("RouterInterface", { router: ref("inner_router"), subnet: ref("inner") }),
      all: group({}),
      ...more,
    });
  const stray = (destination, nexthop) => ({
    stray: neutron("ExtraRoute", { router_id: ref("router"), destination, nexthop }),
  });
  await expect(world.begin("s", template({ nat: nat("", ref("router")) }))).rejects.toThrow(
    "a route table has only one",
  );
  await expect(world.begin("s", template(stray("10.0.9.0/24", "10.0.0.9")))).rejects.toThrow("only for a whole subnet");
  await expect(world.begin("s", template(stray("10.9.0.0/24", "10.0.1.9")))).rejects.toThrow(
    "none of the router's subnets",
  );

  await deploy(world, template({ nat: nat("one") }));
  const { inner, subnet } = await idsOf(world, "s");
  const hops = async () => [
    hop(await tableOf(world, inner), "0.0.0.0/0"),
    hop(await tableOf(world, subnet), "192.168.7.0/24"),
  ];
  const current = async () => (await interfacesOf(world, (await idsOf(world, "s")).nat))[0].NetworkInterfaceId;
  const first = await current();
  expect(await hops()).toEqual([first, first]);
  const nic = await interfaceOf(world, first);
  expect(nic.SourceDestCheck).toBe(false);
  if (!onMoto) expect(nic.Association.PublicIp).toBeDefined();
  expect(await admitted(world, first)).toEqual(["all 10.0.0.0/8"]);

  await succeeds(world.update("s", template({ nat: nat("two") })));
  const second = await current();
  expect(second).not.toBe(first);
  expect(await hops()).toEqual([second, second]);

  const { RouteTableId } = await tableOf(world, inner);
  await world.ec2("DeleteRoute", { RouteTableId, DestinationCidrBlock: "0.0.0.0/0" });
  expect((await world.act("s", "check")).stack_status_reason).toContain("nat");
  await succeeds(world.update("s", template({})));
  expect(await hops()).toEqual([undefined, undefined]);
  await expectCleanDelete(world, "s");
});

test("a NAT instance on a port serves a route table that exists, unless that has a default route", async () => {
  const world = await startWorld();
  const [{ SubnetId, VpcId }] = (await world.ec2("DescribeSubnets", {})).Subnets;
  const { RouteTableId } = (await world.ec2("CreateRouteTable", { VpcId })).RouteTable;
  const table = async () => (await world.ec2("DescribeRouteTables", { RouteTableIds: [RouteTableId] })).RouteTables[0];
  const template = hot({
    p: port({ network: SubnetId }),
    nat: ibm({ networks: [{ port: ref("p") }], nat_routetable: RouteTableId }),
  });
  await deploy(world, template);
  const { p } = await idsOf(world, "s");
  expect(hop(await table(), "0.0.0.0/0")).toBe(p);
  expect((await interfaceOf(world, p)).SourceDestCheck).toBe(false);
  await succeeds(world.remove("s"));
  expect(hop(await table(), "0.0.0.0/0")).toBeUndefined();

  const { NetworkInterfaceId } = (await world.ec2("CreateNetworkInterface", { SubnetId })).NetworkInterface;
  await world.ec2("CreateRoute", { RouteTableId, DestinationCidrBlock: "0.0.0.0/0", NetworkInterfaceId });
  await expect(world.begin("t", template)).rejects.toThrow("has a default route already");
});

test("a server spans VPCs, in order and shut, and a subnet that overlaps another keeps a VPC of its own", async () => {
  const world = await startWorld();
  const template = (names, more = {}) =>
    hot({
      ...routedNetwork(),
      ...side("twin", "10.0.0.0/24"),
      ...more,
      ssh: group(tcp(22)),
      vm: server({ networks: names.map((name) => ({ subnet: ref(name) })), security_groups: [ref("ssh")] }),
    });
  const near = side("near", "10.0.1.0/24");
  await deploy(world, template(["subnet", "twin", "near"], near));
  const ids = await idsOf(world, "s");
  const nics = await interfacesOf(world, ids.vm);
  expect(nics.map((nic) => nic.SubnetId)).toEqual([ids.subnet, ids.twin, ids.near]);
  expect(nics.map((nic) => nic.VpcId === nics[0].VpcId)).toEqual([true, false, true]);
  expect((await interfaceOf(world, nics[0].NetworkInterfaceId)).Association.PublicIp).toBeDefined();
  for (const nic of nics) expect(await admitted(world, nic.NetworkInterfaceId)).toEqual(["22 10.0.0.0/8"]);

  await succeeds(world.update("s", hot(side("twin", "10.0.0.0/24"))));
  expect((await idsOf(world, "s")).twin).toBe(ids.twin);
  await expectCleanDelete(world, "s");
});
