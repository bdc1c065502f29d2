import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { ANYWHERE, blockAround, contains, isIpv4 } from "../ec2/cidr.ts";
import { ownRouter, refuseSecondDefaultRoute, routeThrough } from "../ec2/routing.ts";
import {
  awaitNotesAbout,
  NICS_AT,
  PORTS_OF_NETWORK,
  SUBNETS_AT,
  SUBNETS_OF_ROUTER,
  type Subnet,
} from "../ec2/topics.ts";
import { BLOCK_PREFIX } from "../ec2/vpc-layout.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";

export const extraRoute = defineResource({
  name: "OS::Neutron::ExtraRoute",
  description: "A route in a router's route table, to the interface that has an address.",
  properties: {
    router_id: string("The router.", { required: true }),
    destination: string("The block that it leads to.", { required: true, format: "ip_or_cidr" }),
    nexthop: string("The address that it goes by.", {
      required: true,
      format: "ip_addr",
      approximated:
        "EC2 routes to an interface and not to an address, so the route exists only while a port or server of this stack has the address.",
    }),
  },
  attributes: {},

  deploy(context, { router_id, destination, nexthop }) {
    const router = ownRouter(context, router_id, ["router_id"]);
    if (![destination, nexthop].every((one) => isUnknown(one) || isIpv4(one)))
      throw context.unsupported("Hearth's networks carry only IPv4. Leave the IPv6 route out.");
    const block = isUnknown(destination) ? destination : blockAround(destination);
    const subnets = awaitNotesAbout(context, SUBNETS_OF_ROUTER, router);
    if (block === ANYWHERE) refuseSecondDefaultRoute(context, router, ["destination"]);
    checkNexthop(context, nexthop, subnets);
    checkDestination(context, block, subnets);

    for (const { network } of subnets) awaitNotesAbout(context, PORTS_OF_NETWORK, network);
    const nic = context.read(NICS_AT, nexthop).find(({ subnet }) => subnets.some(({ id }) => id === subnet.id));
    if (nic) routeThrough(context, router, block, nic);
    const pieces = [router.id, destination, nexthop];
    return { id: pieces.some(isUnknown) ? UNKNOWN : pieces.join(":") };
  },
});

function checkNexthop(context: Context, nexthop: string, subnets: readonly Subnet[]): void {
  if (isUnknown(nexthop) || subnets.some(({ cidr }) => isUnknown(cidr) || contains(cidr, nexthop))) return;
  const message = `${nexthop} is on none of the router's subnets. Join its subnet to the router with a RouterInterface.`;
  throw context.invalid("NexthopNotConnected", message, ["nexthop"]);
}

function checkDestination(context: Context, block: string, subnets: readonly Subnet[]): void {
  if (isUnknown(block)) return;
  const local = subnets.find(({ cidr }) => !isUnknown(cidr) && contains(blockAround(cidr, BLOCK_PREFIX), block));
  if (!local || context.awaitNotes(SUBNETS_AT, block).some(({ vpc }) => vpc.key === local.vpc.key)) return;
  throw context.unsupported(
    `${block} is within the VPC's own block, ${blockAround(local.cidr, BLOCK_PREFIX)}, where EC2 diverts traffic only for a whole subnet. Use a subnet's cidr, or a block outside it.`,
    ["destination"],
  );
}
