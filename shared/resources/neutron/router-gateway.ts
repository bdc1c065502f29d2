import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { ownRouter } from "../ec2/routing.ts";
import { GATEWAY_OF_ROUTER } from "../ec2/topics.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";

export const routerGateway = defineResource({
  name: "OS::Neutron::RouterGateway",
  description: "Gives a router's subnets a route to the internet, as its external_gateway_info does.",
  properties: {
    router_id: string("The router.", { required: true }),
    network: string("The external network. Any name will do.", { alias: "network_id" }),
  },
  attributes: {},
  announces: [{ topic: GATEWAY_OF_ROUTER, property: "router_id" }],

  deploy(context, { router_id, network }) {
    if (!network) throw context.invalid("MissingProperty", "A router gateway needs a network.", ["network"]);
    const { id } = ownRouter(context, router_id, ["router_id"]);
    context.publish(GATEWAY_OF_ROUTER, id, { snat: true, network });
    return { id: [id, network].some(isUnknown) ? UNKNOWN : `${id}:${network}` };
  },
});
