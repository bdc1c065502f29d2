import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Plain } from "../../template/value.ts";
import { routerAddress, toAddress, usableRange } from "./cidr.ts";
import type { Network, Subnet } from "./topics.ts";

type View = Readonly<Record<string, Plain>>;

/** A network as Neutron shows one in attributes. The MTU is the one that holds on every path out of a VPC. */
export function networkView({ id, name, portSecurity }: Network): View {
  return { id, name, status: "ACTIVE", admin_state_up: true, mtu: 1500, port_security_enabled: portSecurity };
}

export function subnetView({ id, name, cidr, pools, network }: Subnet): View {
  return {
    id,
    name,
    cidr,
    network_id: network.id,
    ip_version: 4,
    enable_dhcp: true,
    gateway_ip: isUnknown(cidr) ? UNKNOWN : routerAddress(cidr),
    allocation_pools: pools.length > 0 ? pools.map(({ start, end }) => ({ start, end })) : wholePool(cidr),
    dns_nameservers: [],
    host_routes: [],
  };
}

function wholePool(cidr: string): Plain {
  if (isUnknown(cidr)) return UNKNOWN;
  const { first, last } = usableRange(cidr);
  return [{ start: toAddress(first), end: toAddress(last) }];
}
