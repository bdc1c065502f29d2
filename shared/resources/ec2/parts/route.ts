import { done, MISSING, type PartKind, type Step } from "../../part.ts";
import { doneAfter, tolerating } from "./steps.ts";

export interface RouteSpec {
  readonly tableId: string;
  readonly destination: string;
  readonly gatewayId: string;
}

export const routePart: PartKind<RouteSpec> = {
  name: "ec2.route",
  label: "route",
  canUpdate: (from, to) => idOf(from) === idOf(to),
  claims: ({ tableId, destination }) => [`the route to ${destination} in ${tableId}`],
  assume: (_spec, later) => ({ id: later("id") }),

  async create({ cloud, spec }) {
    await cloud.ec2("CreateRoute", {
      RouteTableId: spec.tableId,
      DestinationCidrBlock: spec.destination,
      GatewayId: spec.gatewayId,
    });
    return idOf(spec);
  },
  find: async (step) => ((await exists(step)) ? [idOf(step.spec)] : []),
  converge: async (step, id) => ((await exists(step)) ? done({ id }) : MISSING),
  delete({ cloud, spec }) {
    const call = cloud.ec2("DeleteRoute", { RouteTableId: spec.tableId, DestinationCidrBlock: spec.destination });
    return doneAfter(tolerating(call, "InvalidRoute.NotFound", "InvalidRouteTableID.NotFound"));
  },
  observe: async (step) => ((await exists(step)) ? done([]) : MISSING),
};

function idOf({ tableId, destination, gatewayId }: RouteSpec): string {
  return `${tableId}/${destination}/${gatewayId}`;
}

async function exists({ cloud, spec }: Step<RouteSpec>): Promise<boolean> {
  const routes = (await cloud.describe("routeTable", spec.tableId))?.Routes ?? [];
  return routes.some((route) => route.DestinationCidrBlock === spec.destination && route.GatewayId === spec.gatewayId);
}
