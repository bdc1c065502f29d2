import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { ANYWHERE } from "./cidr.ts";
import { gatewayAttachmentPart } from "./parts/gateway-attachment.ts";
import { internetGatewayPart } from "./parts/internet-gateway.ts";
import { routePart } from "./parts/route.ts";
import { routeTablePart } from "./parts/route-table.ts";
import { routeTableAssociationPart } from "./parts/route-table-association.ts";
import {
  awaitNotesAbout,
  GATEWAY_OF_ROUTER,
  PORTS_OF_NETWORK,
  type Router,
  type Subnet,
  type Vpc,
  WAY_OUT_OF_SUBNET,
  type WayOut,
} from "./topics.ts";

const SHARED = { shared: true } as const;

/** Joins a subnet to a router's route table, which is made for its first subnet. The VPC's main table stays local. */
export function routeSubnet(context: Context, router: Router, subnet: Subnet): void {
  const { vpc } = subnet;
  refuseSecondVpc(context, router, vpc);
  const [gateway] = awaitNotesAbout(context, GATEWAY_OF_ROUTER, router);
  const name = `router ${router.id} in ${vpc.key}`;
  const table = context.ensure(routeTablePart, name, { vpcId: vpc.id, tags: router.tags }, SHARED);
  const association = context.ensure(routeTableAssociationPart, "association", {
    tableId: table.id,
    subnetId: subnet.id,
  });
  if (!gateway) return;

  const { id: gatewayId } = context.ensure(internetGatewayPart, `gateway of ${vpc.key}`, { tags: [] }, SHARED);
  const attachment = context.ensure(
    gatewayAttachmentPart,
    `gateway of ${vpc.key}`,
    { gatewayId, vpcId: vpc.id },
    SHARED,
  );
  const toInternet = { tableId: table.id, destination: ANYWHERE, gatewayId };
  const route = context.ensure(routePart, name, toInternet, { ...SHARED, needs: [attachment.id] });
  context.publish(WAY_OUT_OF_SUBNET, subnet.id, {
    ...gateway,
    routerId: router.id,
    partIds: [association.id, route.id],
  });
}

/** How a subnet reaches the internet, once the router interfaces that name it are in place. */
export function wayOutOf(context: Context, subnet: Subnet): WayOut | undefined {
  if (!subnet.existing) return awaitNotesAbout(context, WAY_OUT_OF_SUBNET, subnet)[0];
  return subnet.existing.isPublic ? { snat: true, routerId: undefined, partIds: [] } : undefined;
}

/** Like `wayOutOf`, but before giving up it also waits for the router interfaces that name a port. */
export function anyWayOutOf(context: Context, subnet: Subnet): WayOut | undefined {
  const direct = wayOutOf(context, subnet);
  if (direct || subnet.existing) return direct;
  for (const port of awaitNotesAbout(context, PORTS_OF_NETWORK, subnet.network))
    awaitNotesAbout(context, WAY_OUT_OF_SUBNET, port);
  return wayOutOf(context, subnet);
}

function refuseSecondVpc(context: Context, router: Router, { key }: Vpc): void {
  if (!context.rehearsing || isUnknown(key)) return;
  const subject = `VPC of router ${router.id}`;
  context.foresee(subject, key);
  const [first] = context.foreseen(subject);
  if (first === key) return;
  throw context.unsupported(
    `The router would join subnets in ${first} and ${key}. Each of these ranges is a VPC of its own, and a route table serves one VPC. Take the subnets from one range.`,
  );
}
