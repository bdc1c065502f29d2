import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { toValue, toValueMap, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { NO_DISKS } from "../ec2/disks.ts";
import { launch } from "../ec2/launch.ts";
import { giveElasticIp } from "../ec2/public-addresses.ts";
import { wayOutOf } from "../ec2/routing.ts";
import type { Nic } from "../ec2/topics.ts";
import { admit, endpointGroup, publicRules } from "./firewall.ts";
import type { Provisioned } from "./infrastructure.ts";
import { eachInstance, type Instance } from "./instances.ts";
import { homeSubnet } from "./network.ts";
import type { NodeProperties } from "./node-schema.ts";
import { type Port, plug, portsOf } from "./port.ts";
import { sizeCompute } from "./sizing.ts";
import { attachDisks, disksOf } from "./storage.ts";

const VPCS_OF_MACHINES = "VPCs of Compute nodes";

interface Connection {
  readonly port: Port;
  readonly nic: Nic;
}

export async function provisionCompute(context: Context, node: NodeProperties): Promise<Provisioned[]> {
  const bound = portsOf(context, node);
  const disks = disksOf(context, node);
  const rules = publicRules(context, node.endpoints);
  const isPublic = rules.length > 0;
  const { machine, rootGib } = await sizeCompute(context, node, Math.max(bound.length, 1));
  if (node.count === 0) return [];
  const [first = await homePort(context, isPublic), ...others] = bound;
  const ports = [first, ...others];
  warnIfApart(context, ports);
  // Even with no rules, so that an endpoint that stops being public is closed.
  for (const port of ports) if (port.endpointGroupId) admit(context, port.endpointGroupId, port === first ? rules : []);

  return eachInstance(context, node.count, async (instance) => {
    const connections = await context.each(ports, (port) => connect(instance, port, isPublic && port === first));
    const { id } = launch(instance.context, {
      machine,
      nics: connections.map(({ nic }) => nic),
      boot: { userData: "", format: "RAW", adminUser: undefined, adminPassword: undefined },
      rebuildsForScript: false,
      disks: { ...NO_DISKS, rootGib },
      instanceProfile: context.instanceProfile,
      tags: instance.tags,
    });
    await warnIfResized(context, id, rootGib);
    await attachDisks(instance, disks, { id, zone: first.subnet.zone });
    return { id, attributes: attributesOf(connections) };
  });
}

async function homePort(context: Context, isPublic: boolean): Promise<Port> {
  const subnet = await homeSubnet(context);
  const endpointGroupId = isPublic ? endpointGroup(context, subnet.vpc) : undefined;
  return { name: "default", subnet, endpointGroupId, nics: [] };
}

/** A public address is an Elastic IP, so that what scripts have been told still holds after a resize. */
async function connect(instance: Instance, port: Port, isPublic: boolean): Promise<Connection> {
  const { context, index } = instance;
  const nic = port.nics[index] ?? (await plug(instance, port));
  if (!isPublic) return { port, nic };
  const wayOut = wayOutOf(context, nic.subnet);
  if (!wayOut) {
    const message = `A public endpoint, or SSH from Hearth, needs a subnet with a route to an internet gateway, and ${nic.subnet.id} has none. Bind a Port on a Network with a cidr, or name another vpc in the profile.`;
    throw context.invalid("NoGateway", message, ["endpoints"]);
  }
  const externalIp = giveElasticIp(context, "public address", nic, { yields: false, needs: wayOut.partIds });
  return { port, nic: { ...nic, externalIp } };
}

function warnIfApart(context: Context, ports: readonly Port[]): void {
  const keys = ports.map(({ subnet }) => subnet.vpc.key);
  if (keys.some(isUnknown)) return;
  context.foresee(VPCS_OF_MACHINES, keys.join("\n"));
  if (context.foreseen(VPCS_OF_MACHINES).every((other) => other.split("\n").some((key) => keys.includes(key)))) return;
  const message =
    "It shares no VPC with another Compute node, so they cannot reach each other's private addresses. Give both a Port on one Network.";
  context.warn("MachinesApart", message);
}

async function warnIfResized(context: Context, instanceId: string, rootGib: number | undefined): Promise<void> {
  const atLaunch = await context.choose(`root disk of ${instanceId}`, () => String(rootGib ?? 0));
  if (isUnknown(atLaunch) || (rootGib ?? 0) <= Number(atLaunch)) return;
  const message = "A larger disk_size applies only to new instances. Attach a BlockStorage for more room.";
  context.warn("RootDiskKept", message, ["capabilities", "host", "disk_size"]);
}

function attributesOf(connections: readonly Connection[]): ValueMap {
  const networks = new Map<string, { network_name: string; network_id: string; addresses: string[] }>();
  const ports = new Map<string, Value>();
  for (const { port, nic } of connections) {
    const { id: network_id, network } = nic.subnet;
    const key = port.network ?? "default";
    const addresses = [...(networks.get(key)?.addresses ?? []), ...nic.addresses];
    networks.set(key, { network_name: network.name, network_id, addresses });
    ports.set(
      port.name,
      toValue({ port_name: port.name, port_id: nic.id, network_id, mac_address: nic.mac, addresses: nic.addresses }),
    );
  }
  const first = connections[0]?.nic;
  return toValueMap({
    private_address: first?.addresses[0] ?? UNKNOWN,
    public_address: first?.externalIp,
    networks: new Map([...networks].map(([name, info]) => [name, toValue(info)])),
    ports,
  });
}
