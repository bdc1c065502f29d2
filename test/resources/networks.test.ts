import { expect, test } from "vitest";
import { onMoto, PROFILE, startWorld } from "../support/world.ts";
import {
  admitted,
  attr,
  deploy,
  floatingIp,
  group,
  groupsOf,
  hot,
  instanceOf,
  interfaceOf,
  leftAfterDeleting,
  network,
  neutron,
  port,
  ref,
  routedNetwork,
  server,
  tcp,
} from "./templates.ts";

const twoServers = hot(
  {
    ...routedNetwork(),
    web: group(tcp(80), tcp(22, { remote_ip_prefix: "203.0.113.9/24" }), { protocol: "icmp" }),
    front_port: port({ security_groups: [ref("web")] }),
    back_port: port({ security_groups: [ref("web")] }),
    front: server({ networks: [{ port: ref("front_port") }] }),
    back: server({ networks: [{ port: ref("back_port") }] }),
    ip: floatingIp("front_port"),
  },
  {
    front: ref("front_port"),
    back: ref("back_port"),
    ip: attr("ip", "floating_ip_address"),
    frontNetworks: attr("front", "networks", "private"),
    backNetworks: attr("back", "networks", "private"),
    subnet: ref("subnet"),
  },
);

test("only the server with a floating IP is open to the internet", async () => {
  const world = await startWorld();
  const out = await deploy(world, twoServers);

  const [front, back] = [await interfaceOf(world, out.front), await interfaceOf(world, out.back)];
  expect(front.Association.PublicIp).toBe(out.ip);
  expect(await admitted(world, out.front)).toEqual(["-1 0.0.0.0/0", "22 203.0.113.0/24", "80 0.0.0.0/0"]);
  expect(await admitted(world, out.back)).toEqual(["-1 10.0.0.0/8", "80 10.0.0.0/8"]);
  expect(out.frontNetworks).toEqual([front.PrivateIpAddress, out.ip]);
  expect(out.backNetworks).toEqual([back.PrivateIpAddress]);
  if (!onMoto) expect(back.Association.PublicIp).toBeDefined();

  const { RouteTables } = await world.ec2("DescribeRouteTables", {
    Filters: [{ Name: "association.subnet-id", Values: [out.subnet] }],
  });
  expect(RouteTables[0].Routes).toContainEqual(
    expect.objectContaining({ DestinationCidrBlock: "0.0.0.0/0", GatewayId: expect.stringMatching(/^igw-/) }),
  );
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test.skipIf(onMoto)("the same holds when EC2 is slow to boot, to end and to list what it has made", async () => {
  const world = await startWorld();
  world.sandbox.configure({ describeLagMs: 3000, bootMs: 20_000, terminateMs: 40_000 });
  const out = await deploy(world, twoServers);
  expect(await admitted(world, out.front)).toContain("80 0.0.0.0/0");
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test.skipIf(onMoto)("a server gets no public address when SNAT is off", async () => {
  const world = await startWorld();
  const out = await deploy(
    world,
    hot(
      { ...routedNetwork({ enable_snat: false }), vm: server({ networks: [{ network: ref("net") }] }) },
      { vm: ref("vm") },
    ),
  );
  expect((await instanceOf(world, out.vm)).PublicIpAddress).toBeUndefined();
});

test("addresses come from the pools, and skip those that the template fixes", async () => {
  const world = await startWorld();
  const addressOf = (name) => attr(name, "fixed_ips", 0, "ip_address");
  const out = await deploy(
    world,
    hot(
      {
        ...network({
          allocation_pools: [
            { start: "10.0.0.2", end: "10.0.0.5" },
            { start: "10.0.0.50", end: "10.0.0.60" },
          ],
        }),
        a: port(),
        b: port({ network: "private" }),
        fixed: {
          ...port({ fixed_ips: [{ ip_address: "10.0.0.5" }, { ip_address: "10.0.0.200" }] }),
          depends_on: ["a", "b"],
        },
      },
      { free: [addressOf("a"), addressOf("b")], fixed: ref("fixed") },
    ),
  );
  expect(out.free.sort()).toEqual(["10.0.0.4", "10.0.0.50"]);
  expect((await interfaceOf(world, out.fixed)).PrivateIpAddresses.map((one) => one.PrivateIpAddress)).toEqual([
    "10.0.0.5",
    "10.0.0.200",
  ]);
});

test("subnets of one range share a VPC, and a subnet larger than /16 is narrowed", async () => {
  const world = await startWorld();
  const subnet = (cidr, more = {}) => neutron("Subnet", { network: ref("net"), cidr, ...more });
  const out = await deploy(
    world,
    hot(
      {
        net: neutron("Net"),
        a: subnet("10.1.0.0/24"),
        b: subnet("10.0.0.0/24"),
        c: subnet("10.0.0.0/8", { allocation_pools: [{ start: "10.7.0.10", end: "10.7.0.20" }] }),
        d: subnet("192.168.0.0/24"),
      },
      { ids: attr("net", "subnets") },
    ),
  );
  const { Subnets } = await world.ec2("DescribeSubnets", { SubnetIds: out.ids });
  const vpcOf = Object.fromEntries(Subnets.map((one) => [one.CidrBlock, one.VpcId]));
  expect([vpcOf["10.0.0.0/24"], vpcOf["10.7.0.0/16"]]).toEqual([vpcOf["10.1.0.0/24"], vpcOf["10.1.0.0/24"]]);
  expect(new Set(Object.values(vpcOf)).size).toBe(2);
  expect(new Set(Subnets.map((one) => one.AvailabilityZone)).size).toBe(1);
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test("groups that name each other match both forms, and an egress rule ends the default", async () => {
  const world = await startWorld();
  const from = (name) => ({ remote_mode: "remote_group_id", remote_group_id: name });
  const out = await deploy(
    world,
    hot(
      {
        ...routedNetwork(),
        app: neutron("SecurityGroup", {
          name: "app é",
          rules: [tcp(8080, from("db")), { protocol: "vrrp", remote_mode: "remote_group_id" }],
        }),
        db: neutron("SecurityGroup", {
          name: "db",
          rules: [tcp(5432, from(ref("app"))), { direction: "egress", protocol: "udp" }],
        }),
        app_port: port({ security_groups: ["app é"] }),
        db_port: port({ security_groups: [ref("db")] }),
        bare_port: port({ security_groups: [] }),
        ip: floatingIp("app_port"),
      },
      { app: ref("app_port"), db: ref("db_port"), bare: ref("bare_port") },
    ),
  );
  const [[app], [db], [bare]] = await Promise.all([out.app, out.db, out.bare].map((id) => groupsOf(world, id)));
  const peers = ({ IpPermissions }) => IpPermissions.flatMap((one) => one.UserIdGroupPairs.map((pair) => pair.GroupId));
  expect(peers(db)).toContain(app.GroupId);
  expect(peers(app)).toEqual(expect.arrayContaining([app.GroupId, db.GroupId]));
  expect(db.IpPermissionsEgress).toMatchObject([{ IpProtocol: "udp", FromPort: 0, ToPort: 65535 }]);
  expect([...bare.IpPermissions, ...bare.IpPermissionsEgress]).toEqual([]);
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test("a router can be joined by its own port, even after the server that it serves", async () => {
  const world = await startWorld();
  const out = await deploy(
    world,
    hot(
      {
        ...routedNetwork(),
        vm_port: port(),
        vm: server({ networks: [{ port: ref("vm_port") }] }),
        ip: floatingIp("vm_port"),
        router_port: port({ fixed_ips: [{ ip_address: "10.0.0.1" }] }),
        link: {
          ...neutron("RouterInterface", { router_id: ref("router"), port_id: ref("router_port") }),
          depends_on: "vm",
        },
      },
      { port: ref("vm_port"), ip: attr("ip", "floating_ip_address") },
    ),
  );
  expect((await interfaceOf(world, out.port)).Association.PublicIp).toBe(out.ip);
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test("a server with several interfaces goes out by one Elastic IP: a floating one if it has any", async () => {
  const world = await startWorld();
  const out = await deploy(
    world,
    hot(
      {
        ...routedNetwork(),
        quiet: server({ networks: [{ network: ref("net") }, { subnet: ref("subnet") }] }),
        loud_port: port(),
        loud: server({ networks: [{ port: ref("loud_port") }, { network: ref("net") }] }),
        ip: { ...floatingIp("loud_port"), depends_on: "loud" },
      },
      {
        first: attr("quiet", "addresses", "private", 0, "port"),
        loud: ref("loud_port"),
        listed: attr("quiet", "networks", "private"),
      },
    ),
  );
  const { Addresses } = await world.ec2("DescribeAddresses", {});
  expect(Addresses.map((one) => one.NetworkInterfaceId).sort()).toEqual([out.first, out.loud].sort());
  expect(out.listed).toEqual([expect.stringMatching(/^10\./), expect.stringMatching(/^10\./)]);
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test("a floating IP opens the interface that a server made for itself", async () => {
  const world = await startWorld();
  const port_id = attr("vm", "addresses", ref("net"), 0, "port");
  const out = await deploy(
    world,
    hot(
      {
        ...routedNetwork(),
        web: group(tcp(443)),
        vm: server({ networks: [{ network: ref("net") }], security_groups: [ref("web")] }),
        ip: neutron("FloatingIP", { floating_network: "any name", port_id }),
      },
      { port: port_id },
    ),
  );
  expect(await admitted(world, out.port)).toEqual(["443 0.0.0.0/0"]);
  expect(await leftAfterDeleting(world)).toEqual([]);
});

test("a stack can use the network of another, by name", async () => {
  const world = await startWorld();
  const { subnet } = await deploy(world, hot(routedNetwork(), { subnet: ref("subnet") }), "base");
  const { vm } = await deploy(world, hot({ vm: server({ networks: [{ network: "private" }] }) }, { vm: ref("vm") }));
  expect((await instanceOf(world, vm)).SubnetId).toBe(subnet);
  expect(await leftAfterDeleting(world, ["s", "base"])).toEqual([]);
});

test.skipIf(onMoto)(
  "an existing group that is open to all opens a server on an external network, and no other",
  async () => {
    const world = await startWorld();
    const { GroupId } = await world.ec2("CreateSecurityGroup", { GroupName: "ssh", Description: "ssh" });
    await world.ec2("AuthorizeSecurityGroupIngress", {
      GroupId,
      IpPermissions: [{ IpProtocol: "tcp", FromPort: 22, ToPort: 22, IpRanges: [{ CidrIp: "0.0.0.0/0" }] }],
    });
    const before = await world.leftovers();
    const out = await deploy(
      world,
      hot(
        {
          ...network(),
          home: server({ security_groups: ["ssh"] }),
          edge: server({ security_groups: [GroupId], networks: [{ network: "public" }] }),
          elsewhere: port({ security_groups: ["ssh"] }),
        },
        {
          home: attr("home", "addresses", "default", 0, "port"),
          edge: attr("edge", "addresses", "public", 0),
          elsewhere: ref("elsewhere"),
        },
      ),
    );
    expect(await admitted(world, out.home)).toEqual(["22 172.16.0.0/12"]);
    expect(await admitted(world, out.elsewhere)).toEqual(["22 10.0.0.0/8"]);
    expect(await interfaceOf(world, out.edge.port)).toMatchObject({
      Groups: [{ GroupId }],
      Association: { PublicIp: out.edge.addr },
    });
    expect(await leftAfterDeleting(world)).toEqual(before);
  },
);

test("an existing network decides the stack's zone", async () => {
  const world = await startWorld();
  const { Subnets } = await world.ec2("DescribeSubnets", {
    Filters: [{ Name: "availability-zone", Values: ["us-east-1c"] }],
  });
  await world.call("PUT", "/profile", { ...PROFILE, networks: { old: Subnets[0].SubnetId } });
  const out = await deploy(
    world,
    hot({ ...network(), own: port(), late: { ...port({ network: "old" }), depends_on: "own" } }, { own: ref("own") }),
  );
  expect((await interfaceOf(world, out.own)).AvailabilityZone).toBe("us-east-1c");
});
