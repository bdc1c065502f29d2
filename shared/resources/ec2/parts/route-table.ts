import { done, type PartKind } from "../../part.ts";
import { doneUnlessHeld, holdersOfTable } from "./holders.ts";
import { inspect, present } from "./steps.ts";
import { convergeTags, findByToken, type Tagged, tagDrift, tagsAtCreation } from "./tags.ts";

export interface RouteTableSpec extends Tagged {
  readonly vpcId: string;
}

export const routeTablePart: PartKind<RouteTableSpec> = {
  name: "ec2.route-table",
  label: "route table",
  canUpdate: (from, to) => from.vpcId === to.vpcId,
  assume: (_spec, later) => ({ id: later("id") }),

  async create(step) {
    const { RouteTable } = await step.cloud.ec2("CreateRouteTable", {
      VpcId: step.spec.vpcId,
      ClientToken: step.token,
      TagSpecifications: tagsAtCreation(step, "route-table"),
    });
    return present(RouteTable?.RouteTableId, "the route table's id");
  },
  find: findByToken("routeTable"),
  converge: (step, id) =>
    inspect(step, "routeTable", id, async (table) => {
      await convergeTags(step, id, table.Tags);
      return done({ id });
    }),
  delete: ({ cloud }, id) =>
    doneUnlessHeld(cloud.ec2("DeleteRouteTable", { RouteTableId: id }), () => holdersOfTable(cloud, id)),
  observe: (step, id) => inspect(step, "routeTable", id, (table) => done(tagDrift(step, table.Tags))),
};
