import { isUnknown } from "../../template/unknown.ts";
import { type Plain, toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { routerAddress } from "../ec2/cidr.ts";
import { DEFAULT_GROUP } from "../ec2/group-copies.ts";
import { labels, withBareTags } from "../ec2/labels.ts";
import { interfaceLookup } from "../ec2/lookups/network-interface.ts";
import { type Placement, place } from "../ec2/placement.ts";
import { plugInterface } from "../ec2/plug.ts";
import { fixedAddressesOf } from "../ec2/server-addresses.ts";
import { NICS, type Nic, PORTS_OF_NETWORK, publishNamed, type Subnet } from "../ec2/topics.ts";
import { networkView, subnetView } from "../ec2/views.ts";
import { defineResource } from "../resource-type.ts";
import { list, type PropertiesOf, record, string } from "../schema.ts";
import * as common from "./common.ts";
import { PORT_OPTIONS } from "./port-options.ts";

const ONLY_A_LABEL = {
  default: "",
  onChange: "update",
  approximated: "It is reported in the attributes, and attaches nothing.",
} as const;

const PROPERTIES = {
  name: common.name,
  network: string("The network that it is on.", { required: true, alias: "network_id" }),
  fixed_ips: list(
    "Its addresses, all in one subnet. By default, one from the network's first subnet. A change makes a new interface.",
    record("An address.", {
      subnet: string("The subnet to take it from.", { alias: "subnet_id" }),
      ip_address: string("The address. By default, a free one.", { format: "ip_addr" }),
    }),
    { onChange: "update" },
  ),
  security_groups: list("Its security groups. An empty list allows no traffic.", string("A group's id or name."), {
    default: [DEFAULT_GROUP],
    onChange: "update",
  }),
  replacement_policy: string("When an update replaces it.", {
    default: "AUTO",
    allowed: ["REPLACE_ALWAYS", "AUTO"],
    onChange: "update",
    approximated: "A port is replaced only when a change needs it, because a new first interface means a new server.",
  }),
  device_id: string("The device that uses it.", ONLY_A_LABEL),
  device_owner: string("The kind of device that uses it.", ONLY_A_LABEL),
  dns_name: common.dnsSetting,
  tags: common.tags,
  ...PORT_OPTIONS,
};
type Properties = PropertiesOf<typeof PROPERTIES>;

export const port = defineResource({
  name: "OS::Neutron::Port",
  description: "A network interface.",
  properties: PROPERTIES,
  attributes: {
    admin_state_up: "Always true.",
    allowed_address_pairs: "The other addresses that the template allows it.",
    device_id: "As in the template.",
    device_owner: "As in the template.",
    dns_assignment: "Always empty.",
    fixed_ips: "Its addresses, each with subnet_id and ip_address.",
    mac_address: "Its MAC address.",
    name: "Its name.",
    network: "Its network, as a map.",
    network_id: "The id of its network.",
    port_security_enabled: "Whether security groups apply to it.",
    propagate_uplink_status: "Always null.",
    qos_policy_id: "Always null.",
    security_groups: "Its security groups, as the template names them.",
    status: "Always ACTIVE.",
    subnets: "Its subnet, as a list of one map.",
    tenant_id: "The stack's project.",
  },
  announces: [
    { topic: NICS, property: "name" },
    { topic: PORTS_OF_NETWORK, property: "network" },
  ],

  async deploy(context, properties) {
    const name = properties.name || context.physicalName;
    const placement = await placePort(context, properties);
    const { subnet } = placement;
    const nic = isRouterPort(properties, subnet)
      ? routerPort(context, name, subnet)
      : await plug(context, name, properties, placement);
    context.publish(PORTS_OF_NETWORK, subnet.network.id, { id: nic.id, name });
    const { allowed_address_pairs, device_id, device_owner, security_groups } = properties;
    const attributes = toValueMap({
      ...{ ...portView(context, nic), name, allowed_address_pairs, device_id, device_owner, security_groups },
      port_security_enabled: properties.port_security_enabled ?? subnet.network.portSecurity,
    });
    return { id: nic.role === "router" ? subnet.id : nic.id, reference: nic.id, attributes };
  },

  async describeExternal(context, id) {
    const nic = await context.lookup(interfaceLookup, id);
    return toValueMap({
      ...portView(context, nic),
      name: nic.name,
      allowed_address_pairs: [],
      device_id: nic.instanceId,
      device_owner: "",
      port_security_enabled: true,
      security_groups: nic.groupIds,
    });
  },
});

function portView(context: Context, nic: Nic): Record<string, Plain> {
  const { subnet } = nic;
  return {
    id: nic.id,
    admin_state_up: true,
    dns_assignment: [],
    fixed_ips: fixedAddressesOf(nic).map((ip_address) => ({ subnet_id: subnet.id, ip_address })),
    mac_address: nic.mac,
    network: networkView(subnet.network),
    network_id: subnet.network.id,
    status: "ACTIVE",
    subnets: [subnetView(subnet)],
    tenant_id: context.project,
  };
}

async function placePort(context: Context, { network, fixed_ips }: Properties): Promise<Placement> {
  const placeEntry = (entry: Properties["fixed_ips"][number] | undefined): Promise<Placement> =>
    place(context, { network, subnet: entry?.subnet, address: entry?.ip_address }, []);
  const first = await placeEntry(fixed_ips[0]);
  for (const [index, entry] of [...fixed_ips.entries()].slice(1)) {
    const { subnet } = await placeEntry(entry);
    if (subnet.id === first.subnet.id || isUnknown(subnet.cidr) || isUnknown(first.subnet.cidr)) continue;
    throw context.unsupported("An EC2 interface is in one subnet. Use a port for each.", ["fixed_ips", index]);
  }
  return first;
}

function plug(context: Context, name: string, properties: Properties, placement: Placement): Promise<Nic> {
  const given = properties.fixed_ips.map(({ ip_address }, index) => ({
    address: ip_address || undefined,
    path: ["fixed_ips", index, "ip_address"],
  }));
  return plugInterface(context, {
    ...placement,
    slot: "interface",
    name,
    addresses: given.length > 0 ? given : [{ address: undefined, path: [] }],
    groups: properties.security_groups,
    groupsPath: ["security_groups"],
    portSecurity: properties.port_security_enabled,
    forwards: properties.allowed_address_pairs.length > 0,
    tags: withBareTags(context, labels({ Name: name }), properties.tags),
  });
}

function isRouterPort({ fixed_ips }: Properties, { cidr, existing }: Subnet): boolean {
  return !existing && !isUnknown(cidr) && fixed_ips.length === 1 && fixed_ips[0]?.ip_address === routerAddress(cidr);
}

/** The subnet comes with its router's address, so there is no interface to make. */
function routerPort(context: Context, name: string, subnet: Subnet): Nic {
  const id = context.ownId;
  const nic: Nic = { id, key: id, subnet, addresses: [routerAddress(subnet.cidr)], mac: "", role: "router" };
  publishNamed(context, NICS, { ...nic, name });
  return nic;
}
