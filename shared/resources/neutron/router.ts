import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { LABELS, labels, withBareTags } from "../ec2/labels.ts";
import { makeRouter } from "../ec2/routing.ts";
import { GATEWAY_OF_ROUTER, ROUTERS, type Vpc } from "../ec2/topics.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { boolean, list, type PropertiesOf, record, string } from "../schema.ts";
import * as common from "./common.ts";

const MANAGED_BY_AWS = "AWS runs the VPC's router, redundantly, so this has no effect.";

const PROPERTIES = {
  name: common.name,
  external_gateway_info: record(
    "Gives its subnets a route to the internet.",
    {
      network: string("The external network. Any name will do.", { required: true }),
      enable_snat: boolean("Whether servers with no floating IP can reach the internet. By default they can."),
      external_fixed_ips: list(
        "The router's own public addresses.",
        record("An address.", {
          ip_address: string("The address.", { format: "ip_addr" }),
          subnet: string("Its subnet."),
        }),
        { approximated: "The router has no public address: each server goes out by one of its own." },
      ),
    },
    { onChange: "update" },
  ),
  distributed: boolean("Whether it runs on every host.", { approximated: MANAGED_BY_AWS }),
  ha: boolean("Whether it has a standby.", { approximated: MANAGED_BY_AWS }),
  l3_agent_id: string("The agent that runs it.", { onChange: "update", approximated: MANAGED_BY_AWS }),
  l3_agent_ids: list("The agents that run it.", string("An agent's id."), {
    onChange: "update",
    approximated: MANAGED_BY_AWS,
  }),
  admin_state_up: common.adminStateUp,
  availability_zone_hints: common.zoneHints,
  tags: common.tags,
  value_specs: common.valueSpecs,
};
type Properties = PropertiesOf<typeof PROPERTIES>;

export const router = defineResource({
  name: "OS::Neutron::Router",
  description: "A router. It becomes a route table when its first subnet is joined to it.",
  properties: PROPERTIES,
  attributes: {
    admin_state_up: "Always true.",
    external_gateway_info: "Its external network, and whether SNAT is on.",
    name: "Its name.",
    status: "Always ACTIVE.",
    tenant_id: "The stack's project.",
  },
  announces: [{ topic: ROUTERS, property: "name" }],

  deploy: deployRouter,
});

export function deployRouter(
  context: Context,
  { name: given, external_gateway_info: gateway, tags }: Properties,
  vpc?: Vpc,
): Deployed {
  const name = given || context.physicalName;
  const snat = gateway?.enable_snat ?? true;
  const own = withBareTags(context, labels({ Name: name, [LABELS.router]: context.ownId }), tags);
  const { id } = makeRouter(context, { name, tags: own, vpc }, gateway && { snat });
  const network_id = (gateway ?? context.read(GATEWAY_OF_ROUTER, id)[0])?.network;
  const external_gateway_info = network_id && { network_id, enable_snat: snat, external_fixed_ips: [] };
  return {
    id,
    attributes: toValueMap({
      name,
      external_gateway_info,
      admin_state_up: true,
      status: "ACTIVE",
      tenant_id: context.project,
    }),
  };
}
