import { integer, string } from "../schema.ts";

const PORT_RANGE = { min: 0, max: 65535 };

/** What a rule has both within a SecurityGroup and as a resource of its own. */
export const RULE_FIELDS = {
  direction: string("Which way the traffic goes.", { default: "ingress", allowed: ["ingress", "egress"] }),
  ethertype: string("The version of IP. IPv6 rules are left out.", { default: "IPv4", allowed: ["IPv4", "IPv6"] }),
  port_range_min: integer("The first port, or ICMP's type.", PORT_RANGE),
  port_range_max: integer("The last port, or ICMP's code.", PORT_RANGE),
  remote_ip_prefix: string("The block at the other end. By default, everyone.", { format: "net_cidr" }),
};
