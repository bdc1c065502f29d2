import { randomUUID } from "node:crypto";
import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { assignAddresses, fixAddress } from "../ec2/addressing.ts";
import { keptInside } from "../ec2/group-copies.ts";
import { securityGroupPart } from "../ec2/parts/security-group.ts";
import { rulesPart } from "../ec2/parts/security-group-rules.ts";
import { findSubnet } from "../ec2/placement.ts";
import { anyWayOutOf } from "../ec2/routing.ts";
import { allowAll, distinctRules, type Rule } from "../ec2/rule.ts";
import { publishNamed, type Subnet, UDP_BALANCERS } from "../ec2/topics.ts";
import * as neutron from "../neutron/common.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import * as common from "./common.ts";
import { frontOf } from "./front.ts";
import { listen } from "./link.ts";
import { balancerPart } from "./parts/balancer.ts";
import { BALANCERS, POOLS_OF_BALANCER, RULES_OF_BALANCER, VIP_PORTS } from "./topics.ts";

const ALWAYS_NLB = { approximated: "It is a Network Load Balancer, whatever is named here." };

export const loadBalancer = defineResource({
  name: "OS::Octavia::LoadBalancer",
  description: "A Network Load Balancer, which is internal unless a floating IP leads to it.",
  properties: {
    name: neutron.name,
    description: common.description,
    vip_subnet: string("The subnet that it is in.", { required: true }),
    vip_address: string("Its private address. By default, a free one.", { format: "ip_addr" }),
    admin_state_up: common.adminStateUp,
    provider: string("The driver that runs it.", ALWAYS_NLB),
    flavor: string("Its size and topology.", ALWAYS_NLB),
    availability_zone: string("The zone to run it in.", { approximated: "It runs in the zone of its subnet." }),
    tenant_id: neutron.tenantId,
  },
  attributes: {
    vip_address: "Its private address.",
    vip_port_id: "What a floating IP takes as its port_id.",
    vip_subnet_id: "The id of its subnet.",
    pools: "Its pools, each as a map with an id.",
    flavor_id: "Always null.",
  },
  announces: [{ topic: BALANCERS, property: "name" }],

  async deploy(context, { vip_subnet, vip_address, admin_state_up, description, ...properties }) {
    const id = context.ownId;
    const name = properties.name || context.physicalName;
    const subnet = await findSubnet(context, vip_subnet, ["vip_subnet"]);
    const port = { id: await context.choose("port", () => randomUUID()), owner: context.path.join("/") };
    const { allocationId, isOpen } = frontOf(context, port);
    if (vip_address && allocationId) {
      throw context.unsupported(
        "ELB picks the private address of a balancer that has a floating IP. Leave vip_address out, and read the attribute.",
        ["vip_address"],
      );
    }
    if (vip_address) fixAddress(context, vip_address, subnet, ["vip_address"]);
    const [address] = allocationId ? [] : await assignAddresses(context, "vip", subnet, [vip_address || undefined]);
    const needs = (allocationId && anyWayOutOf(context, subnet)?.partIds) || [];

    const asked = admin_state_up ? context.read(RULES_OF_BALANCER, id) : [];
    const groupId = guard(context, subnet, isOpen ? asked : asked.flatMap((rule) => keptInside(rule, subnet.vpc)));
    const tags = common.describedAs(name, description);
    const spec = { subnetId: subnet.id, groupId, tags, ...(allocationId ? { allocationId } : address && { address }) };
    const made = context.ensure(balancerPart, "balancer", spec, { needs });
    await listen(context, id, made.id);

    publishNamed(context, BALANCERS, { id, name, subnet });
    context.publish(VIP_PORTS, port.id, { ...port, subnet, address: made.address });
    const attributes = toValueMap({
      id,
      name,
      description,
      vip_address: made.address,
      vip_port_id: port.id,
      vip_subnet_id: subnet.id,
      pools: common.idList(context.read(POOLS_OF_BALANCER, id)),
    });
    return { id, attributes };
  },
});

/** Makes its security group. That is shared, because the rules of members' groups may name it and outlast it. */
function guard(context: Context, { vpc, cidr }: Subnet, inbound: readonly Rule[]): string {
  const name = context.physicalName;
  const spec = { vpcId: vpc.id, name, description: "Clients of a load balancer", tags: [] };
  const groupId = context.ensure(securityGroupPart, `group of balancer ${context.ownId}`, spec, { shared: true }).id;
  context.ensure(rulesPart, "rules", { groupId, rules: distinctRules([...inbound, allowAll("egress")]) });
  if (inbound.some(({ protocol }) => protocol === "udp")) context.publish(UDP_BALANCERS, vpc.key, { groupId, cidr });
  return groupId;
}
