import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { admitted, groupsOf, instanceOf } from "../resources/templates.ts";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { onMoto, PROFILE, World } from "../support/world.ts";

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const topology = (node_templates: object, outputs: Record<string, unknown[]> = {}) => ({
  tosca_definitions_version: "tosca_simple_yaml_1_3",
  topology_template: {
    node_templates,
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([name, path]) => [name, { value: { get_attribute: path } }]),
    ),
  },
});
const compute = (capabilities: object = {}, requirements: object[] = []) => ({
  type: "tosca.nodes.Compute",
  capabilities: Object.fromEntries(Object.entries(capabilities).map(([name, properties]) => [name, { properties }])),
  requirements,
});
const scaled = (count: number) => ({ min_instances: 0, max_instances: 5, default_instances: count });
const storage = (properties: object) => ({ type: "tosca.nodes.BlockStorage", properties });
const attaches = (node: string, properties: object = {}) => ({
  local_storage: {
    node,
    relationship: { type: "tosca.relationships.AttachesTo", properties: { location: "/data", ...properties } },
  },
});
const network = (properties: object) => ({ type: "tosca.nodes.network.Network", properties });
const port = (link: string, properties: object = {}) => ({
  type: "tosca.nodes.network.Port",
  properties,
  requirements: [{ binding: "vm" }, { link }],
});
const PUBLIC_WEB = { protocol: "http", port: 8080, network_name: "PUBLIC" };

const preview = (template) => world.call("POST", "/stacks/preview", { stack_name: "p", template });
const interfacesOf = (instance) =>
  instance.NetworkInterfaces.toSorted((a, b) => a.Attachment.DeviceIndex - b.Attachment.DeviceIndex);
const volumeOf = async (id) => (await world.ec2("DescribeVolumes", { VolumeIds: [id] })).Volumes[0];

async function running() {
  const { Reservations } = await world.ec2("DescribeInstances", {
    Filters: [{ Name: "instance-state-name", Values: ["running"] }],
  });
  return Reservations.flatMap((one) => one.Instances);
}

// The default VPC of moto has no internet gateway.
test.skipIf(onMoto)(
  "a Compute is sized by host, has the profile's key, and is open only on its public endpoint",
  async () => {
    await world.ec2("CreateKeyPair", { KeyName: "ops" });
    await world.call("PUT", "/profile", { ...PROFILE, key_name: "ops" });
    const template = (mem_size: string, more: object) =>
      topology(
        { web: compute({ host: { num_cpus: 2, mem_size, disk_size: "20 GB" }, ...more }), db: compute() },
        { inside: ["web", "private_address"], outside: ["web", "public_address"], hidden: ["db", "public_address"] },
      );
    const { outputs } = await succeeds(world.create("s", template("4 GB", { endpoint: PUBLIC_WEB })));
    const ids = await idsOf(world, "s");
    const [web, db] = [await instanceOf(world, ids.web), await instanceOf(world, ids.db)];
    expect([web.InstanceType, db.InstanceType, web.KeyName]).toEqual(["t3.medium", "t3.micro", "ops"]);
    expect((await volumeOf(web.BlockDeviceMappings[0].Ebs.VolumeId)).Size).toBe(19);
    const [webNic, dbNic] = [web, db].map((one) => one.NetworkInterfaces[0].NetworkInterfaceId);
    const { Addresses } = await world.ec2("DescribeAddresses", {});
    expect(Addresses).toMatchObject([{ NetworkInterfaceId: webNic }]);
    expect(outputs).toEqual({ inside: web.PrivateIpAddress, outside: Addresses[0].PublicIp, hidden: null });
    expect([await admitted(world, webNic), await admitted(world, dbNic)]).toEqual([["8080 0.0.0.0/0"], []]);
    const [common] = await groupsOf(world, dbNic);
    expect(common.IpPermissions).toMatchObject([{ IpProtocol: "-1", UserIdGroupPairs: [{ GroupId: common.GroupId }] }]);
    expect((await groupsOf(world, webNic)).map((one) => one.GroupId)).toContain(common.GroupId);

    const updated = await succeeds(world.update("s", template("16 GB", {})));
    expect((await instanceOf(world, ids.web)).InstanceType).toBe("r5.large");
    expect([updated.outputs.outside, await admitted(world, webNic)]).toEqual([null, []]);
    expect((await world.ec2("DescribeAddresses", {})).Addresses).toEqual([]);
    await world.call("PUT", "/profile", PROFILE);
    await world.ec2("DeleteKeyPair", { KeyName: "ops" });
    await expectCleanDelete(world, "s");
  },
);

test("volumes are attached and grown in place, and a new count touches only the last instances", async () => {
  const template = (count: number, size: string, more: object[] = []) =>
    topology(
      {
        vm: compute({ scalable: scaled(count) }, [...more, attaches("data"), attaches("logs", { device: "/dev/vdb" })]),
        data: storage({ size }),
        logs: storage({ size: "1 GiB" }),
        spare: storage({ size: "1 GiB" }),
      },
      { data: ["data", "volume_id"] },
    );
  const { outputs } = await succeeds(world.create("s", template(2, "2 GiB")));
  const ids = await idsOf(world, "s");
  const attachment = async (id) => (await volumeOf(id)).Attachments.map((one) => [one.InstanceId, one.Device]);
  expect(await attachment(outputs.data)).toEqual([[ids.vm, "/dev/sdg"]]);
  expect(await attachment(ids.logs)).toEqual([[ids.vm, "/dev/sdf"]]);
  const two = (await running()).map((one) => one.InstanceId);
  expect(two).toHaveLength(2);

  await succeeds(world.update("s", template(3, "3 GiB", [attaches("spare")])));
  const three = (await running()).map((one) => one.InstanceId);
  expect(three).toHaveLength(3);
  expect(three).toEqual(expect.arrayContaining(two));
  expect((await volumeOf(outputs.data)).Size).toBe(3);
  expect(await attachment(outputs.data)).toEqual([[ids.vm, "/dev/sdg"]]);
  expect(await attachment(ids.spare)).toEqual([[ids.vm, "/dev/sdh"]]);

  await succeeds(world.update("s", template(1, "3 GiB")));
  expect((await running()).map((one) => one.InstanceId)).toEqual([ids.vm]);
  expect(await attachment(ids.spare)).toEqual([]);
  await expectCleanDelete(world, "s");
});

test("Ports put every instance on their Networks, in order, and close when an endpoint goes", async () => {
  const template = (more: object) =>
    topology(
      {
        vm: compute({ scalable: scaled(2), ...more }),
        front: network({ cidr: "10.2.0.0/24", network_name: "shop", start_ip: "10.2.0.50", end_ip: "10.2.0.59" }),
        back: network({ cidr: "10.2.1.0/24", gateway_ip: "10.2.1.1" }),
        second: port("back", { order: 1, ip_address: "10.2.1.9", ip_range_start: "10.2.1.8" }),
        first: port("front", { order: 0 }),
      },
      { address: ["first", "ip_address"], networks: ["vm", "networks"], ports: ["vm", "ports"] },
    );
  const { outputs } = await succeeds(world.create("s", template({ endpoint: PUBLIC_WEB })));
  const ids = await idsOf(world, "s");
  const nics = (await running()).map(interfacesOf);
  expect(nics.map((each) => each.map((nic) => nic.PrivateIpAddress)).sort()).toEqual([
    ["10.2.0.50", "10.2.1.9"],
    ["10.2.0.51", "10.2.1.8"],
  ]);
  expect(outputs).toMatchObject({
    address: "10.2.0.50",
    networks: { front: { network_name: "shop", network_id: ids.front, addresses: ["10.2.0.50"] } },
    ports: { second: { port_name: "second", port_id: ids.second, network_id: ids.back, addresses: ["10.2.1.9"] } },
  });
  const open = () => Promise.all(nics.flat().map((nic) => admitted(world, nic.NetworkInterfaceId)));
  expect(await open()).toEqual([["8080 0.0.0.0/0"], [], ["8080 0.0.0.0/0"], []]);
  const { RouteTables } = await world.ec2("DescribeRouteTables", {
    Filters: [{ Name: "association.subnet-id", Values: [ids.front] }],
  });
  expect(RouteTables[0].Routes.some((route) => route.GatewayId.startsWith("igw-"))).toBe(true);

  await succeeds(world.update("s", template({})));
  expect(await idsOf(world, "s")).toEqual(ids);
  expect((await open()).flat()).toEqual([]);
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("an arm64 image, a network and a volume that exist are used, and left as they were", async () => {
  const { VolumeId } = await world.ec2("CreateVolume", { Size: 1, AvailabilityZone: "us-east-1b" });
  const { Subnets } = await world.ec2("DescribeSubnets", {});
  const { SubnetId } = Subnets.find((one) => one.AvailabilityZone === "us-east-1b");
  const os = { type: "Linux", distribution: "Debian", version: "12.0", architecture: "aarch64" };
  const nodes = {
    vm: compute({ os }, [attaches("data")]),
    data: storage({ volume_id: VolumeId, size: "1 GiB" }),
    old: network({ network_id: SubnetId }),
    nic: port("old"),
  };
  await succeeds(world.create("s", topology(nodes)));
  const [vm] = await running();
  expect(vm).toMatchObject({ InstanceType: "t4g.micro", SubnetId });
  expect((await world.ec2("DescribeImages", { ImageIds: [vm.ImageId] })).Images[0].Name).toMatch(/^debian-12-arm64/);
  expect((await volumeOf(VolumeId)).Attachments).toMatchObject([{ InstanceId: vm.InstanceId }]);
  await succeeds(world.remove("s"));
  expect(await world.leftovers()).toEqual([VolumeId]);
  await world.ec2("DeleteVolume", { VolumeId });
});

test("what is not carried out is warned about by name", async () => {
  const { status, text } = await preview(
    topology({
      vm: compute({ host: { cpu_frequency: "3 GHz" }, scalable: scaled(2) }, [attaches("data")]),
      alone: compute(),
      data: storage({ size: "1 GB" }),
      net: network({ cidr: "10.2.0.0/24", segmentation_id: "7", dhcp_enabled: false }),
      nic: port("net", { ip_address: "10.2.0.9" }),
    }),
  );
  expect(status, text).toBe(200);
  for (const name of ["cpu_frequency", "location", "segmentation_id", "dhcp_enabled"])
    expect(text).toContain(`${name} has no effect on EC2`);
  for (const code of ["TooFewVolumes", "AddressNotShared", "MachinesApart"]) expect(text).toContain(code);
});

test.each([
  [{ vm: compute({ os: { distribution: "RHEL", version: "6.5" } }) }, 'images: {"rhel 6.5": ami-...}'],
  [{ vm: compute({ os: { architecture: "ppc64" } }) }, "Use x86_64 or arm64"],
  [{ vm: compute({ host: { num_cpus: 9000 } }) }, "has 9000 CPUs"],
  [
    { a: compute({}, [attaches("d")]), b: compute({}, [attaches("d")]), d: storage({ size: "1 GB" }) },
    "attaches to one instance",
  ],
  [{ net: network({ cidr: "10.2.0.0/99" }) }, "cidr must be a block"],
  [{ net: network({ cidr: "10.2.0.0/24", start_ip: "10.3.0.9" }) }, "not a range of addresses within 10.2.0.0/24"],
  [{ net: network({ network_name: "legacy" }) }, 'networks: {"legacy": subnet-...}'],
  [{ net: network({ ip_version: 6, cidr: "fd00::/64" }) }, "only IPv4"],
])("what EC2 cannot do is refused up front: %#", async (nodes, advice) => {
  const { status, json } = await preview(topology(nodes));
  expect(status).toBe(400);
  expect(json.error.message).toContain(advice);
});

test.skipIf(onMoto)("a Compute gets the install's instance profile", async () => {
  Object.assign(world.host.ports, { instanceProfile: "hosts" });
  onTestFinished(() => void Object.assign(world.host.ports, { instanceProfile: undefined }));
  await succeeds(world.create("managed", topology({ vm: compute() })));
  const [vm] = await running();
  expect(vm.IamInstanceProfile.Arn).toMatch(/:instance-profile\/hosts$/);
  await expectCleanDelete(world, "managed");
});
