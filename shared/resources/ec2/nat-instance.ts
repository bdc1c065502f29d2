import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { ANYWHERE } from "./cidr.ts";
import { routeTableLookup } from "./lookups/route-table.ts";
import { routePart } from "./parts/route.ts";
import { refuseSecondDefaultRoute, routeThrough, wayOutOf } from "./routing.ts";
import { publicAddressesOf } from "./server-addresses.ts";
import { awaitNotesAbout, findNamed, type Nic, ROUTERS, SUBNETS_OF_ROUTER } from "./topics.ts";

/** Gives a server the default route of one of the stack's routers, or else of a route table that exists. */
export async function actAsNat(
  context: Context,
  table: string,
  nics: readonly Nic[],
  path: PropertyPath,
): Promise<void> {
  const router = findNamed(context, ROUTERS, table, path);
  if (router) {
    refuseSecondDefaultRoute(context, router, path);
    const served = awaitNotesAbout(context, SUBNETS_OF_ROUTER, router);
    const nic =
      nics.find(({ subnet }) => served.some(({ id }) => id === subnet.id)) ??
      interfaceIn(context, (router.vpc ?? served[0]?.vpc)?.id, nics, path);
    routeThrough(context, router, ANYWHERE, nic);
  } else {
    const { id: tableId, vpcId, hasOtherDefaultRoute } = await context.lookup(routeTableLookup, table, path);
    if (hasOtherDefaultRoute) {
      const message = `${tableId} has a default route already, and Hearth does not replace a route that it did not make. Delete that route, or name another table.`;
      throw context.invalid("RouteExists", message, path);
    }
    const interfaceId = interfaceIn(context, vpcId, nics, path).id;
    context.ensure(routePart, "route", { tableId, destination: ANYWHERE, interfaceId });
  }
  if (!nics.some(({ subnet }) => wayOutOf(context, subnet)?.snat) && publicAddressesOf(context, nics).length === 0) {
    const message =
      "To pass traffic on to the internet, this server needs a subnet with a route to an internet gateway, and SNAT or a floating IP there.";
    context.warn("NatHasNoWayOut", message, path);
  }
}

function interfaceIn(context: Context, vpcId: string | undefined, nics: readonly Nic[], path: PropertyPath): Nic {
  const nic =
    nics.find(({ subnet }) => subnet.vpc.id === vpcId) ??
    nics.find(({ subnet }) => vpcId === undefined || isUnknown(vpcId) || isUnknown(subnet.cidr));
  if (nic) return nic;
  throw context.unsupported(
    "A route cannot leave its VPC, and the server has no interface in that of the route table.",
    path,
  );
}
