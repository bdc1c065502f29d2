import { isUnknown } from "../../template/unknown.ts";
import { toValueMap } from "../../template/value.ts";
import type { Context, PropertyPath, Topic } from "../context.ts";
import { toNumber } from "../ec2/cidr.ts";
import { plugInterface } from "../ec2/plug.ts";
import type { Nic, Pool, Subnet } from "../ec2/topics.ts";
import { endpointGroup, topologyGroup } from "./firewall.ts";
import type { Provisioned } from "./infrastructure.ts";
import { eachInstance, type Instance } from "./instances.ts";
import { homeSubnet, LINKABLE, poolsBetween } from "./network.ts";
import type { NodeProperties } from "./node-schema.ts";
import { offer, related } from "./related.ts";
import { propertiesOf } from "./settings.ts";

/** Where the instances of a Compute node each have an interface. */
export interface Port {
  readonly name: string;
  /** The node that gives its network, if any does. */
  readonly network?: string;
  readonly subnet: Subnet;
  /** A Port is made before its Compute node, so it brings an empty group for that node's public endpoints. */
  readonly endpointGroupId: string | undefined;
  /** For the first instances. The Compute node makes the like for any others. */
  readonly nics: readonly Nic[];
}

interface Bindable extends Port {
  readonly order: number;
  readonly isDefault: boolean;
  readonly isFixed: boolean;
}

const BINDABLE: Topic<Bindable> = { name: "port to bind" };
const RANGE = ["ip_range_start", "ip_range_end"] as const;

export async function provisionPort(context: Context, node: NodeProperties): Promise<Provisioned[]> {
  const settings = propertiesOf(context, node, ["ip_address", "order", "is_default", ...RANGE]);
  const [link, second] = related(context, node, "links_to", LINKABLE);
  if (second) throw context.unsupported("An EC2 interface is in one subnet. Use a Port for each.", second.path);
  const whole = link?.note ?? (await homeSubnet(context));
  const address = settings.text("ip_address");
  if (address && node.count > 1) {
    const message = `ip_address is one address, and the node has ${node.count} instances.`;
    throw context.invalid("PropertyConflict", message, settings.at("ip_address"));
  }
  const [range] = poolsBetween(context, whole.cidr, settings, RANGE);
  const subnet = range ? { ...whole, pools: [range] } : whole;
  const port = {
    name: context.name,
    network: link?.target,
    subnet,
    endpointGroupId: endpointGroup(context, subnet.vpc),
    nics: [],
  };
  const nics = await eachInstance(context, node.count, (instance) =>
    plug(instance, port, { address, path: settings.at("ip_address") }),
  );
  if (range && nics.some((nic) => isOutside(nic, range)))
    for (const name of RANGE) settings.ignore(name, "The Port keeps the address that it has, outside the range.");
  const order = settings.number("order");
  offer(context, BINDABLE, {
    ...port,
    nics,
    order: typeof order === "number" ? order : 0,
    isDefault: settings.text("is_default") === "true",
    isFixed: address !== undefined,
  });
  return nics.map(({ id, addresses }) => ({ id, attributes: toValueMap({ ip_address: addresses[0] }) }));
}

/** The Ports that bind to a Compute node, in order. EC2 routes by the first interface, so the default one leads. */
export function portsOf(context: Context, node: NodeProperties): Port[] {
  const bound = related(context, node, "bound_by", BINDABLE).sort((a, b) => a.note.order - b.note.order);
  for (const { target, note, path } of bound) {
    if (!note.isFixed || node.count <= 1) continue;
    const message = `Only the first instance gets the ip_address of "${target}". The others get free addresses.`;
    context.warn("AddressNotShared", message, path);
  }
  const [first, rival] = bound.filter(({ note }) => note.isDefault);
  if (first && rival) {
    const message = `"${first.target}" and "${rival.target}" both have is_default. Only "${first.target}" is the default.`;
    context.warn("SeveralDefaultPorts", message, rival.path);
  }
  if (first && bound.some(({ note }) => note.order < first.note.order)) {
    const message = `"${first.target}" has is_default, so it is the first interface, whatever its order.`;
    context.warn("PortsReordered", message, first.path);
  }
  return (first ? [first, ...bound.filter((one) => one !== first)] : bound).map(({ note }) => note);
}

export function plug(
  { context, tags }: Instance,
  { name, subnet, endpointGroupId }: Port,
  fixed: { readonly address: string | undefined; readonly path: PropertyPath } = { address: undefined, path: [] },
): Promise<Nic> {
  return plugInterface(context, {
    subnet,
    isExternal: false,
    slot: `interface ${name}`,
    addresses: [fixed],
    groups: [],
    groupsPath: [],
    ownGroups: [topologyGroup(context, subnet.vpc), ...(endpointGroupId ? [{ groupId: endpointGroupId }] : [])],
    portSecurity: true,
    forwards: false,
    tags,
  });
}

function isOutside({ addresses: [address] }: Nic, { start, end }: Pool): boolean {
  if (address === undefined || [address, start, end].some(isUnknown)) return false;
  return toNumber(address) < toNumber(start) || toNumber(address) > toNumber(end);
}
