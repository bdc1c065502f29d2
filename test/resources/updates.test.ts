import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { IMAGE, onMoto, PROFILE, startWorld } from "../support/world.ts";
import {
  admitted,
  deploy,
  floatingIp,
  group,
  groupsOf,
  hot,
  instanceOf,
  interfaceOf,
  port,
  ref,
  routedNetwork,
  server,
  tcp,
} from "./templates.ts";

/** A stack that is changed a few properties at a time. Each change gives the names of the resources it replaced. */
async function evolving(first: object) {
  const world = await startWorld();
  const resources = structuredClone(first);
  await deploy(world, hot(resources));
  const ids = await idsOf(world, "s");
  async function change(changes: object) {
    for (const [name, properties] of Object.entries(changes)) Object.assign(resources[name].properties, properties);
    const before = { ...ids };
    await succeeds(world.update("s", hot(resources)));
    return replaced(before, Object.assign(ids, await idsOf(world, "s")));
  }
  return { world, ids, change };
}

const tagsOf = (tags) => Object.fromEntries(tags.map(({ Key, Value }) => [Key, Value ?? ""]));
const tableOf = async (world, subnetId) =>
  (await world.ec2("DescribeRouteTables", { Filters: [{ Name: "association.subnet-id", Values: [subnetId] }] }))
    .RouteTables[0];

test("every type is updated in place, with the rules of a group in use", async () => {
  const { world, ids, change } = await evolving({
    ...routedNetwork(),
    web: group(tcp(80), tcp(22)),
    admin: group(tcp(8080)),
    front: port({ security_groups: [ref("web")] }),
    back: port({ security_groups: [ref("web")] }),
    address: floatingIp("front"),
    vm: server({ networks: [{ port: ref("front") }], metadata: { old: "1" } }),
  });
  expect(
    await change({
      net: { name: "renamed" },
      subnet: { name: "inner", tags: ["blue"] },
      router: { name: "edge" },
      web: { name: "site", rules: [tcp(80), tcp(443)] },
      back: { name: "rear", allowed_address_pairs: [{ ip_address: "10.0.0.99" }] },
      vm: { name: "one", metadata: { new: "2" } },
    }),
  ).toEqual([]);
  const { Subnets } = await world.ec2("DescribeSubnets", { SubnetIds: [ids.subnet] });
  expect(tagsOf(Subnets[0].Tags)).toMatchObject({ Name: "inner", blue: "", "hearth:network-name": "renamed" });
  expect(tagsOf((await tableOf(world, ids.subnet)).Tags).Name).toBe("edge");
  expect(tagsOf((await groupsOf(world, ids.front))[0].Tags).Name).toBe("site");
  expect(await admitted(world, ids.front)).toEqual(["443 0.0.0.0/0", "80 0.0.0.0/0"]);
  expect(await admitted(world, ids.back)).toEqual(["443 10.0.0.0/8", "80 10.0.0.0/8"]);
  expect((await interfaceOf(world, ids.back)).SourceDestCheck).toBe(false);
  const tags = tagsOf((await instanceOf(world, ids.vm)).Tags);
  expect([tags.Name, tags.new, tags.old]).toEqual(["one", "2", undefined]);

  expect(
    await change({
      address: { port_id: ref("back") },
      back: { security_groups: [ref("admin")] },
      vm: { networks: [{ port: ref("front") }, { port: ref("back") }] },
    }),
  ).toEqual([]);
  const { Addresses } = await world.ec2("DescribeAddresses", { AllocationIds: [ids.address] });
  expect(Addresses[0].NetworkInterfaceId).toBe(ids.back);
  expect(await admitted(world, ids.front)).toEqual(["443 10.0.0.0/8", "80 10.0.0.0/8"]);
  expect(await admitted(world, ids.back)).toEqual(["8080 0.0.0.0/0"]);
  expect((await interfaceOf(world, ids.back)).Attachment.InstanceId).toBe(ids.vm);

  expect(await change({ address: { port_id: null }, router: { external_gateway_info: null } })).toEqual([]);
  expect((await tableOf(world, ids.subnet)).Routes.map((route) => route.GatewayId)).toEqual(["local"]);
  expect(await world.leftovers()).not.toContainEqual(expect.stringMatching(/^igw-/));
  await expectCleanDelete(world, "s");
});

test("every type is replaced, along with only what stands on it", async () => {
  const { world, ids, change } = await evolving({
    ...routedNetwork(),
    nic: port(),
    address: floatingIp("nic"),
    vm: server({ networks: [{ port: ref("nic") }] }),
  });
  const expectWired = async () => {
    expect((await world.ec2("DescribeAddresses", {})).Addresses).toMatchObject([
      { AllocationId: ids.address, NetworkInterfaceId: ids.nic },
    ]);
    expect(await interfaceOf(world, ids.nic)).toMatchObject({
      SubnetId: ids.subnet,
      Attachment: { InstanceId: ids.vm },
    });
    expect((await tableOf(world, ids.subnet)).Routes).toHaveLength(2);
    expect((await world.leftovers()).filter((id) => /^(i|eni|subnet)-/.test(id)).sort()).toEqual([
      ids.nic,
      ids.vm,
      ids.subnet,
    ]);
  };
  expect(await change({ address: { floating_network: "other" }, router: { ha: true } })).toEqual([
    "address",
    "link",
    "router",
  ]);
  await expectWired();
  expect(await change({ nic: { fixed_ips: [{ ip_address: "10.0.0.50" }] } })).toEqual(["nic", "vm"]);
  expect((await interfaceOf(world, ids.nic)).PrivateIpAddress).toBe("10.0.0.50");
  await expectWired();
  expect(await change({ net: { tenant_id: "other" } })).toEqual(expect.arrayContaining(["net", "subnet", "nic", "vm"]));
  await expectWired();
  await expectCleanDelete(world, "s");
});

test("an image stays as it was when its parameter moves, until the profile or the template changes", async () => {
  const world = await startWorld();
  const first = await world.imageId();
  const { Parameter } = await world.ssm("GetParameter", {
    Name: "/aws/service/ami-amazon-linux-latest/amzn2-ami-hvm-x86_64-gp2",
  });
  const point = (Name, Value) => world.ssm("PutParameter", { Name, Value, Type: "String", Overwrite: true });
  const map = (images) => world.call("PUT", "/profile", { ...PROFILE, images });
  const template = (image) => hot({ vm: server({ image, image_update_policy: "REPLACE" }) }, { id: ref("vm") });
  async function imageAfterUpdate(image) {
    const { outputs } = await succeeds(world.update("s", template(image)));
    return (await instanceOf(world, outputs.id)).ImageId;
  }
  await point("/hearth/base", first);
  await map({ [IMAGE]: "ssm:/hearth/base" });
  await deploy(world, template(IMAGE));
  await point("/hearth/base", Parameter.Value);
  expect(await imageAfterUpdate(IMAGE)).toBe(first);

  await point("/hearth/next", Parameter.Value);
  await map({ [IMAGE]: "ssm:/hearth/next" });
  expect(await imageAfterUpdate(IMAGE)).toBe(Parameter.Value);
  await point("/hearth/next", first);
  await map({ [IMAGE]: "ssm:/hearth/next", other: "ssm:/hearth/next" });
  expect(await imageAfterUpdate("other")).toBe(first);
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("a distribution's newer build goes to new stacks, and replaces no server", async () => {
  const world = await startWorld();
  const template = hot({ vm: server({ image: "ubuntu-22.04" }) }, { id: ref("vm") });
  const { id } = await deploy(world, template);
  const newer = world.sandbox.publishNewerBuild((await instanceOf(world, id)).ImageId);
  expect((await succeeds(world.update("s", template))).outputs.id).toBe(id);
  expect((await instanceOf(world, (await deploy(world, template, "later")).id)).ImageId).toBe(newer);
});
