import type { CreateRouteRequest, Route } from "@aws-sdk/client-ec2";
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
    await cloud.ec2("CreateRoute", request(spec));
    return idOf(spec);
  },
  find: async (step) => ((await routeOf(step))?.GatewayId === step.spec.gatewayId ? [idOf(step.spec)] : []),
  async converge(step, id) {
    const route = await routeOf(step);
    if (!route) return MISSING;
    if (route.GatewayId !== step.spec.gatewayId) await step.cloud.ec2("ReplaceRoute", request(step.spec));
    return done({ id });
  },
  delete({ cloud, spec }) {
    const call = cloud.ec2("DeleteRoute", { RouteTableId: spec.tableId, DestinationCidrBlock: spec.destination });
    return doneAfter(tolerating(call, "InvalidRoute.NotFound", "InvalidRouteTableID.NotFound"));
  },
  async observe(step) {
    const route = await routeOf(step);
    if (!route) return MISSING;
    return done(route.GatewayId === step.spec.gatewayId ? [] : [`it no longer leads to ${step.spec.gatewayId}`]);
  },
};

function idOf({ tableId, destination, gatewayId }: RouteSpec): string {
  return `${tableId}/${destination}/${gatewayId}`;
}

function request({ tableId, destination, gatewayId }: RouteSpec): CreateRouteRequest {
  return { RouteTableId: tableId, DestinationCidrBlock: destination, GatewayId: gatewayId };
}

/** The table's route to the destination, wherever it leads. */
async function routeOf({ cloud, spec }: Step<RouteSpec>): Promise<Route | undefined> {
  const routes = (await cloud.describe("routeTable", spec.tableId))?.Routes ?? [];
  return routes.find((route) => route.DestinationCidrBlock === spec.destination);
}
