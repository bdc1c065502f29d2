import { toValueMap, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { networkLookup } from "../ec2/lookups/subnets.ts";
import type { Grounds } from "../ec2/named-vpcs.ts";
import { NETWORKS, type Network, publishNamed, SUBNETS_OF_NETWORK, type Subnet } from "../ec2/topics.ts";
import { networkView } from "../ec2/views.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { anything, boolean, list, string } from "../schema.ts";
import * as common from "./common.ts";

export const net = defineResource({
  name: "OS::Neutron::Net",
  description: "A network. It is only a record: its subnets are what exists on EC2.",
  properties: {
    name: common.name,
    port_security_enabled: boolean("Whether security groups apply to its ports, unless a port says otherwise.", {
      onChange: "update",
    }),
    shared: boolean("Whether other projects may use it.", {
      default: false,
      onChange: "update",
      approximated: "Other projects cannot find it by name. Map the name to its subnet in their profiles.",
    }),
    tags: list("Words to tag it with.", string("A tag."), {
      onChange: "update",
      approximated: "A network is nothing on EC2, so there is nothing to tag. Tag its subnets.",
    }),
    dhcp_agent_ids: list("The DHCP agents that serve it.", anything("An agent's id."), {
      onChange: "update",
      approximated: "The VPC provides DHCP, so there are no agents to choose.",
    }),
    admin_state_up: common.adminStateUp,
    availability_zone_hints: common.zoneHints,
    dns_domain: common.dnsSetting,
    qos_policy: common.qosPolicy,
    tenant_id: common.tenantId,
    value_specs: common.valueSpecs,
  },
  attributes: {
    admin_state_up: "Always true.",
    l2_adjacency: "Always false: a VPC has no broadcast.",
    mtu: "The largest packet that is safe on every path.",
    name: "Its name.",
    port_security_enabled: "Whether security groups apply to its ports.",
    qos_policy_id: "Always null.",
    segments: "Always empty.",
    status: "Always ACTIVE.",
    subnets: "The ids of its subnets.",
    tenant_id: "The stack's project.",
  },
  announces: [{ topic: NETWORKS, property: "name" }],

  deploy: (context, properties) => deployNet(context, properties),

  async describeExternal(context, id) {
    const subnets = context.profile.external_networks?.includes(id) ? [] : await context.lookup(networkLookup, id);
    return attributesOf(context, subnets[0]?.network ?? { id, name: id, portSecurity: true }, subnets);
  },
});

/** A network that is a VPC has that VPC's id. */
export function deployNet(
  context: Context,
  properties: { readonly name?: string; readonly port_security_enabled?: boolean },
  grounds: Grounds = {},
): Deployed {
  const id = grounds.vpc?.id ?? context.ownId;
  const name = properties.name || context.physicalName;
  const network = { id, name, portSecurity: properties.port_security_enabled ?? true, ...grounds };
  publishNamed(context, NETWORKS, network);
  return { id, attributes: attributesOf(context, network, context.read(SUBNETS_OF_NETWORK, id)) };
}

function attributesOf(context: Context, network: Network, subnets: readonly Subnet[]): ValueMap {
  return toValueMap({
    ...networkView(network),
    subnets: subnets.map((subnet) => subnet.id),
    l2_adjacency: false,
    segments: [],
    tenant_id: context.project,
  });
}
