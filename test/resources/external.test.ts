import { afterAll, beforeAll, expect, test } from "vitest";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { World } from "../support/world.ts";
import {
  attr,
  deploy,
  floatingIp,
  group,
  hot,
  interfaceOf,
  port,
  ref,
  routedNetwork,
  server,
  tcp,
} from "./templates.ts";

const owned = {
  ...routedNetwork(),
  web: group(tcp(80)),
  nic: port({ name: "front", security_groups: [ref("web")] }),
  spare: port(),
  address: floatingIp("nic"),
  vm: server({ name: "one", tags: ["blue"], networks: [{ port: ref("nic") }] }),
};
const shown = {
  net: [attr("net", "name"), attr("net", "subnets")],
  subnet: [attr("subnet", "cidr"), attr("subnet", "gateway_ip"), attr("subnet", "network_id")],
  nic: [attr("nic", "name"), attr("nic", "fixed_ips"), attr("nic", "mac_address")],
  address: [attr("address", "floating_ip_address"), attr("address", "port_id")],
  vm: [attr("vm", "name"), attr("vm", "tags"), attr("vm", "networks", "private", 0), attr("vm", "first_address")],
};

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

test("resources under external_id have their real attributes, can be built on, and outlive the stack", async () => {
  const expected = await deploy(world, hot(owned, shown), "owner");
  const [ids, before] = [await idsOf(world, "owner"), await world.leftovers()];
  const groupId = (await interfaceOf(world, ids.nic)).Groups[0].GroupId;
  const external = (name, external_id = ids[name]) => [name, { type: owned[name].type, external_id }];
  const resources = {
    ...Object.fromEntries(["net", "subnet", "nic", "spare", "address", "vm"].map((name) => external(name))),
    ...Object.fromEntries([external("web", groupId)]),
    extra: port({ fixed_ips: [{ subnet: ref("subnet") }], security_groups: [ref("web")] }),
    way: floatingIp("extra"),
    guest: server({ networks: [{ port: ref("spare") }, { network: ref("net") }] }),
  };
  expect(await deploy(world, hot(resources, shown), "user")).toEqual(expected);
  const { extra, guest } = await idsOf(world, "user");
  expect(await interfaceOf(world, extra)).toMatchObject({ SubnetId: ids.subnet, Groups: [{ GroupId: groupId }] });
  expect((await interfaceOf(world, ids.spare)).Attachment.InstanceId).toBe(guest);
  await succeeds(world.remove("user"));
  expect(await world.leftovers()).toEqual(before);
  await expectCleanDelete(world, "owner");
});

test.each([
  ["vm", "i"],
  ["nic", "eni"],
  ["subnet", "subnet"],
  ["net", "subnet"],
  ["address", "eipalloc"],
  ["web", "sg"],
])("an external_id that names nothing is refused: %s", async (name, prefix) => {
  const external_id = `${prefix}-0123456789abcdef0`;
  const template = hot({ [name]: { type: owned[name].type, external_id } });
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "s", template });
  expect([status, json.error.message]).toEqual([400, expect.stringMatching(`There is no .* "${external_id}"`)]);
});
