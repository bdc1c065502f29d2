import type { Cloud } from "../../../cloud/cloud.ts";
import { CloudError } from "../../../cloud/cloud-error.ts";
import { done, MISSING, type PartKind, type Step } from "../../part.ts";
import { doneAfter, present } from "./steps.ts";

export interface RouteTableAssociationSpec {
  readonly tableId: string;
  readonly subnetId: string;
}

export const routeTableAssociationPart: PartKind<RouteTableAssociationSpec> = {
  name: "ec2.route-table-association",
  label: "route table association",
  canUpdate: (from, to) => from.tableId === to.tableId && from.subnetId === to.subnetId,
  claims: ({ subnetId }) => [`the route table of ${subnetId}`],
  assume: (_spec, later) => ({ id: later("id") }),

  async create({ cloud, spec }) {
    try {
      const reply = await cloud.ec2("AssociateRouteTable", { RouteTableId: spec.tableId, SubnetId: spec.subnetId });
      return present(reply.AssociationId, "the association's id");
    } catch (error) {
      const isTaken = error instanceof CloudError && error.code === "Resource.AlreadyAssociated";
      const AssociationId = isTaken ? await rivalOf(cloud, spec) : undefined;
      if (!AssociationId) throw error;
      const reply = await cloud.ec2("ReplaceRouteTableAssociation", { AssociationId, RouteTableId: spec.tableId });
      return present(reply.NewAssociationId, "the association's id");
    }
  },
  find,
  converge: async (step, id) => ((await find(step)).includes(id) ? done({ id }) : MISSING),
  delete: ({ cloud }, id) => doneAfter(cloud.ec2("DisassociateRouteTable", { AssociationId: id })),
  observe: async (step, id) => ((await find(step)).includes(id) ? done([]) : MISSING),
};

/** The association by which someone has moved the stack's subnet to another table. */
async function rivalOf(cloud: Cloud, { tableId, subnetId }: RouteTableAssociationSpec): Promise<string | undefined> {
  const tables = await cloud.list("routeTable", { "association.subnet-id": subnetId });
  const others = tables.filter((table) => table.RouteTableId !== tableId).flatMap((table) => table.Associations ?? []);
  return others.find((one) => one.SubnetId === subnetId)?.RouteTableAssociationId;
}

async function find({ cloud, spec }: Step<RouteTableAssociationSpec>): Promise<string[]> {
  const associations = (await cloud.describe("routeTable", spec.tableId))?.Associations ?? [];
  return associations
    .filter((one) => one.SubnetId === spec.subnetId && !one.AssociationState?.State?.startsWith("disassociat"))
    .flatMap((one) => one.RouteTableAssociationId ?? []);
}
