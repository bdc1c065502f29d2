import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, succeeds } from "../support/cloud.ts";
import { startWorld } from "../support/world.ts";
import {
  admitted,
  attr,
  deploy,
  group,
  hot,
  instanceOf,
  interfaceOf,
  network,
  neutron,
  port,
  ref,
  routedNetwork,
  server,
  tcp,
} from "./templates.ts";

const OPEN = ["22 0.0.0.0/0"];
const SHUT = ["22 10.0.0.0/8"];
const nova = (type, properties = {}) => ({ type: `OS::Nova::${type}`, properties });
const ip = neutron("FloatingIP", { floating_network: "public" });
const guarded = { security_groups: [ref("ssh")] };

async function holderOf(world, id) {
  return (await world.ec2("DescribeAddresses", { AllocationIds: [id] })).Addresses[0].NetworkInterfaceId || undefined;
}

async function firstInterface(world, id) {
  return (await instanceOf(world, id)).NetworkInterfaces[0].NetworkInterfaceId;
}

test("an association waits for a late gateway, and only the port that it names is open", async () => {
  const world = await startWorld();
  const template = (target?) =>
    hot(
      {
        ...(target && { bind: neutron("FloatingIPAssociation", { floatingip_id: ref("ip"), port_id: ref(target) }) }),
        ...network(),
        router: neutron("Router"),
        link: neutron("RouterInterface", { router_id: ref("router"), subnet_id: ref("subnet") }),
        ssh: group(tcp(22)),
        a: port(guarded),
        b: port(guarded),
        ip,
        gateway: {
          ...neutron("RouterGateway", { router_id: ref("router"), network_id: "ext" }),
          depends_on: ["link", "a"],
        },
      },
      { port: attr("ip", "port_id"), network: attr("router", "external_gateway_info", "network_id") },
    );
  const out = await deploy(world, template("a"));
  const ids = await idsOf(world, "s");
  const state = async () => [await holderOf(world, ids.ip), await admitted(world, ids.a), await admitted(world, ids.b)];
  expect(out).toEqual({ port: ids.a, network: "ext" });
  expect(await state()).toEqual([ids.a, OPEN, SHUT]);

  await succeeds(world.update("s", template("b")));
  expect(await state()).toEqual([ids.b, SHUT, OPEN]);

  const [{ AssociationId }] = (await world.ec2("DescribeAddresses", { AllocationIds: [ids.ip] })).Addresses;
  await world.ec2("DisassociateAddress", { AssociationId });
  expect((await world.act("s", "check")).stack_status_reason).toContain("bind");

  await succeeds(world.update("s", template()));
  expect(await state()).toEqual([undefined, SHUT, SHUT]);
  await expectCleanDelete(world, "s");
});

test("Nova's association follows a replaced server, and leaves its neighbour shut", async () => {
  const world = await startWorld();
  const vm = (user_data) => server({ networks: [{ network: ref("net") }], ...guarded, user_data });
  const template = (script) =>
    hot(
      {
        ...routedNetwork(),
        ssh: group(tcp(22)),
        vm: vm(script),
        other: vm(""),
        ip: nova("FloatingIP", { pool: "public" }),
        bind: nova("FloatingIPAssociation", { floating_ip: ref("ip"), server_id: ref("vm") }),
      },
      { ip: attr("ip", "ip"), listed: attr("vm", "networks", "private", 1) },
    );
  await deploy(world, template("one"));
  const { outputs } = await succeeds(world.update("s", template("two")));
  const ids = await idsOf(world, "s");
  const nic = await firstInterface(world, ids.vm);
  expect((await interfaceOf(world, nic)).Association.PublicIp).toBe(outputs.ip);
  expect(outputs.listed).toBe(outputs.ip);
  expect(await admitted(world, nic)).toEqual(OPEN);
  expect(await admitted(world, await firstInterface(world, ids.other))).toEqual(SHUT);
  await expectCleanDelete(world, "s");
});

test("a server takes an address that exists, and is shut again when it gives it back", async () => {
  const world = await startWorld();
  const { AllocationId, PublicIp } = await world.ec2("AllocateAddress", { Domain: "vpc" });
  const template = (floating_ip?) =>
    hot(
      {
        ...routedNetwork(),
        ssh: group(tcp(22)),
        vm: server({ networks: [{ subnet: ref("subnet"), floating_ip }], ...guarded }),
      },
      { listed: attr("vm", "networks", "private") },
    );
  await expect(world.begin("s", template("eipalloc-0123456789abcdef0"))).rejects.toThrow("There is no floating IP");
  const stranger = nova("FloatingIPAssociation", { floating_ip: PublicIp, server_id: "i-0123456789abcdef0" });
  await expect(world.begin("s", hot({ stranger }))).rejects.toThrow("There is no server");

  expect((await deploy(world, template(PublicIp))).listed).toContain(PublicIp);
  const nic = await firstInterface(world, (await idsOf(world, "s")).vm);
  expect([await holderOf(world, AllocationId), await admitted(world, nic)]).toEqual([nic, OPEN]);

  await succeeds(world.update("s", template()));
  expect([await holderOf(world, AllocationId), await admitted(world, nic)]).toEqual([undefined, SHUT]);
  await succeeds(world.remove("s"));
  expect(await world.leftovers()).toEqual([AllocationId]);
});
