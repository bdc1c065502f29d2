import { createHash } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { World } from "../support/world.ts";
import { floatingIp, group, hot, network, neutron, port, ref, routedNetwork, server } from "./templates.ts";

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const noise = Array.from({ length: 600 }, (_, i) => createHash("sha256").update(`${i}`).digest("hex")).join("");
const onNet = { network: ref("net") };
const second = (cidr) => ({ other: neutron("Subnet", { ...onNet, cidr }) });

test.each([
  ["an unknown image", { vm: server({ image: "golden" }) }, 'images: {"golden": ami-...}'],
  ["an AMI that does not exist", { vm: server({ image: "ami-00000000000000000" }) }, "There is no image"],
  ["a flavor that only looks like EC2's", { vm: server({ flavor: "t3.xsmall" }) }, 'flavors: {"t3.xsmall": t3.small}'],
  ["a flavor of another architecture", { vm: server({ flavor: "t4g.small" }) }, "t4g.small cannot run"],
  ["an unknown key pair", { vm: server({ key_name: "*" }) }, "import-key-pair"],
  [
    "an unknown network",
    { vm: server({ networks: [{ network: "constructor" }] }) },
    'networks: {"constructor": subnet-...}',
  ],
  ["an unknown group", { vm: server({ security_groups: ["web"] }) }, 'security_groups: {"web": sg-...}'],
  ["too much user data", { vm: server({ user_data: noise, user_data_format: "RAW" }) }, "even when compressed"],
  ["too many interfaces", { ...network(), vm: server({ networks: [onNet, onNet, onNet, onNet] }) }, "t3.small takes 3"],
  [
    "groups beside a port",
    { ...network(), p: port(), vm: server({ networks: [{ port: ref("p") }], security_groups: ["default"] }) },
    "Set them on each port",
  ],
  [
    "a reserved address",
    { ...network(), p: port({ fixed_ips: [{ ip_address: "10.0.0.3" }] }) },
    "EC2 reserves 10.0.0.3",
  ],
  [
    "an address outside the subnet",
    { ...network(), p: port({ fixed_ips: [{ ip_address: "10.9.0.9" }] }) },
    "not in the subnet",
  ],
  ["a network with no subnet", { net: neutron("Net"), p: port() }, "has no subnet"],
  ["another gateway address", network({ gateway_ip: "10.0.0.254" }), "always 10.0.0.1"],
  ["a tiny subnet", network({ cidr: "10.0.0.0/29" }), "smallest subnet"],
  ["an IPv6 subnet", network({ cidr: "fd00::/64" }), "only IPv4"],
  ["subnets that overlap", { ...network(), ...second("10.0.0.128/25") }, "overlaps 10.0.0.0/24"],
  [
    "a router in two VPCs",
    {
      ...routedNetwork(),
      ...second("192.168.0.0/24"),
      far: neutron("RouterInterface", { router: ref("router"), subnet: ref("other") }),
    },
    "serves one VPC",
  ],
  [
    "a router that is not the stack's",
    { ...network(), link: neutron("RouterInterface", { router: "old", subnet: ref("subnet") }) },
    "not a router of this stack",
  ],
  ["a floating IP with no gateway", { ...network(), p: port(), ip: floatingIp("p") }, "external_gateway_info"],
  ["ports with no protocol", { g: group({ port_range_min: 22, port_range_max: 22 }) }, "needs a protocol"],
])("%s is refused before anything is made", async (_, resources, reason) => {
  const reply = await world.call("POST", "/stacks", { stack_name: "s", template: hot(resources) });
  expect(reply.status).toBe(400);
  expect(reply.json.error.message).toContain(reason);
  expect(reply.text).not.toMatch(/\uFFFE|\uFFFF/);
  expect(await world.leftovers()).toEqual([]);
});
