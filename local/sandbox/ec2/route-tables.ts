import type { Route, RouteTable } from "@aws-sdk/client-ec2";
import { ACCOUNT_ID, type Account } from "../account.ts";
import { action, createOnce, type Fields, requireOneOf, text } from "../action.ts";
import { hasDependencies, invalidValue, refuse } from "../aws-error.ts";
import type { RouteRow, RouteTableRow } from "../rows.ts";
import type { Tag } from "../table.ts";
import { contains, parseBlock } from "./cidr.ts";
import { describe, type Filters, ids, paged } from "./describe.ts";
import { soleInterface } from "./network-interfaces.ts";
import { tagged, tagsFor, tagsOf } from "./tags.ts";

const destination = {
  RouteTableId: text,
  DestinationCidrBlock: text.optional(),
  DestinationIpv6CidrBlock: text.optional(),
};
const routeFields = {
  ...destination,
  GatewayId: text.optional(),
  NatGatewayId: text.optional(),
  NetworkInterfaceId: text.optional(),
  InstanceId: text.optional(),
};

const filters: Filters<RouteTableRow> = {
  "route-table-id": (table) => table.id,
  "vpc-id": (table) => table.vpcId,
  "association.main": (table, account) => account.tableAssociations.under(table.id).map((one) => !one.subnetId),
  "association.subnet-id": (table, account) => account.tableAssociations.under(table.id).map((one) => one.subnetId),
  "association.route-table-association-id": (table, account) =>
    account.tableAssociations.under(table.id).map((one) => one.id),
  "route.gateway-id": (table, account) => routesOf(account, table).map((route) => route.GatewayId),
  "route.destination-cidr-block": (table, account) =>
    routesOf(account, table).map((route) => route.DestinationCidrBlock),
  "owner-id": () => ACCOUNT_ID,
};

function routesOf(account: Account, table: RouteTableRow): Route[] {
  const local = account.blocks.under(table.vpcId).map(
    ({ cidr }): Route => ({
      DestinationCidrBlock: cidr,
      GatewayId: "local",
      Origin: "CreateRouteTable",
      State: "active",
    }),
  );
  const added = account.routes.under(table.id).map(({ destination, gatewayId, natGatewayId, interfaceId }): Route => {
    const InstanceId = interfaceId && account.interfaces.find(interfaceId)?.attachment?.instanceId;
    const leadsSomewhere = gatewayId
      ? account.gateways.find(gatewayId)?.vpcId === table.vpcId
      : InstanceId || account.natGateways.find(natGatewayId ?? "")?.state === "available";
    return {
      [destination.includes(":") ? "DestinationIpv6CidrBlock" : "DestinationCidrBlock"]: destination,
      NatGatewayId: natGatewayId,
      GatewayId: gatewayId,
      NetworkInterfaceId: interfaceId,
      InstanceId,
      Origin: "CreateRoute",
      State: leadsSomewhere ? "active" : "blackhole",
    };
  });
  return [...local, ...added];
}

function view(account: Account, table: RouteTableRow): RouteTable {
  return {
    RouteTableId: table.id,
    VpcId: table.vpcId,
    OwnerId: ACCOUNT_ID,
    Routes: routesOf(account, table),
    Associations: account.tableAssociations.under(table.id).map(({ id, subnetId }) => ({
      RouteTableAssociationId: id,
      RouteTableId: table.id,
      SubnetId: subnetId,
      Main: !subnetId,
      AssociationState: { State: "associated" },
    })),
    Tags: tagsOf(table),
  };
}

export function isMain(account: Account, tableId: string): boolean {
  return account.tableAssociations.under(tableId).some((association) => !association.subnetId);
}

export function addRouteTable(account: Account, vpcId: string, tags: Tag[]): RouteTableRow {
  account.checkQuota("routeTablesPerVpc", account.routeTables.count(vpcId) + 1);
  return account.routeTables.add({ vpcId, tags });
}

export function removeRouteTable(account: Account, tableId: string): void {
  account.routes.deleteUnder(tableId);
  account.tableAssociations.deleteUnder(tableId);
  account.routeTables.delete(tableId);
}

function locate(
  account: Account,
  input: Fields<typeof destination>,
): { table: RouteTableRow; cidr: string; route?: RouteRow } {
  const table = account.routeTables.get(input.RouteTableId);
  const { DestinationCidrBlock, DestinationIpv6CidrBlock } = input;
  requireOneOf({ DestinationCidrBlock, DestinationIpv6CidrBlock });
  const cidr = DestinationIpv6CidrBlock ?? parseBlock(DestinationCidrBlock ?? "", "destinationCidrBlock").cidr;
  return { table, cidr, route: account.routes.under(table.id).find((route) => route.destination === cidr) };
}

function targetOf(
  account: Account,
  table: RouteTableRow,
  input: Fields<typeof routeFields>,
): Pick<RouteRow, "gatewayId" | "natGatewayId" | "interfaceId"> {
  const { GatewayId, NatGatewayId, NetworkInterfaceId = "", InstanceId } = input;
  requireOneOf({ GatewayId, NatGatewayId, NetworkInterfaceId: input.NetworkInterfaceId, InstanceId });
  const none = { gatewayId: undefined, natGatewayId: undefined, interfaceId: undefined };
  if (NatGatewayId !== undefined) {
    const gateway = account.natGateways.find(NatGatewayId);
    if (gateway?.state !== "available")
      refuse("InvalidNatGatewayID.NotFound", `The natGateway ID '${NatGatewayId}' does not exist`);
    checkSameVpc(table, gateway);
    return { ...none, natGatewayId: gateway.id };
  }
  if (GatewayId !== undefined) {
    const gateway =
      account.gateways.find(GatewayId) ??
      refuse("InvalidGatewayID.NotFound", `The gateway ID '${GatewayId}' does not exist`);
    checkSameVpc(table, gateway);
    return { ...none, gatewayId: gateway.id };
  }
  const nic = InstanceId ? soleInterface(account, InstanceId) : account.interfaces.get(NetworkInterfaceId);
  checkSameVpc(table, nic);
  return { ...none, interfaceId: nic.id };
}

function checkSameVpc(table: RouteTableRow, other: { id: string; vpcId?: string }): void {
  if (other.vpcId !== table.vpcId)
    refuse("InvalidParameterValue", `route table ${table.id} and ${other.id} belong to different networks`);
}

/** Traffic inside the VPC can be diverted only for a whole subnet, and only to an interface. */
function checkDestination(account: Account, vpcId: string, cidr: string, toGateway: boolean): void {
  if (cidr.includes(":")) return;
  const isLocal = account.blocks.under(vpcId).some((block) => contains(parseBlock(block.cidr), parseBlock(cidr)));
  if (isLocal && (toGateway || !account.subnets.under(vpcId).some((subnet) => subnet.cidr === cidr))) {
    refuse(
      "InvalidParameterValue",
      `The destination CIDR block ${cidr} is equal to or more specific than one of this VPC's CIDR blocks. This route can target only an interface or an instance, and must match a subnet.`,
    );
  }
}

export const routeTableActions = {
  CreateRouteTable: action({ VpcId: text, ClientToken: text.optional(), ...tagged }, (account, input) => {
    const table = createOnce(account, account.routeTables, input, () =>
      addRouteTable(account, account.vpcs.get(input.VpcId).id, tagsFor(input, "route-table")),
    );
    return { RouteTable: view(account, table), ClientToken: input.ClientToken };
  }),

  DeleteRouteTable: action({ RouteTableId: text }, (account, { RouteTableId: id }) => {
    account.routeTables.get(id);
    if (account.tableAssociations.count(id) > 0) hasDependencies("routeTable", id);
    removeRouteTable(account, id);
    return {};
  }),

  DescribeRouteTables: action(
    { RouteTableIds: ids, ...paged, MaxResults: paged.MaxResults.unwrap().max(100).optional() },
    (account, input, caller) => {
      const { rows, next } = describe(account, caller, account.routeTables, filters, input, input.RouteTableIds);
      return { RouteTables: rows.map((table) => view(account, table)), ...next };
    },
  ),

  AssociateRouteTable: action({ RouteTableId: text, SubnetId: text }, (account, { RouteTableId, SubnetId }) => {
    checkSameVpc(account.routeTables.get(RouteTableId), account.subnets.get(SubnetId));
    const [existing] = account.tableAssociations.under(SubnetId);
    if (existing && existing.tableId !== RouteTableId) {
      refuse(
        "Resource.AlreadyAssociated",
        `the specified association for route table ${RouteTableId} conflicts with an existing association`,
      );
    }
    const { id } = existing ?? account.tableAssociations.add({ tableId: RouteTableId, subnetId: SubnetId });
    return { AssociationId: id, AssociationState: { State: "associated" } };
  }),

  DisassociateRouteTable: action({ AssociationId: text }, (account, { AssociationId: id }) => {
    if (!account.tableAssociations.get(id).subnetId)
      refuse("InvalidParameterValue", `cannot disassociate the main route table association ${id}`);
    account.tableAssociations.delete(id);
    return {};
  }),

  ReplaceRouteTableAssociation: action({ AssociationId: text, RouteTableId: text }, (account, input) => {
    const { id, tableId, subnetId } = account.tableAssociations.get(input.AssociationId);
    if (!subnetId) invalidValue("associationId", id, "The sandbox does not model a change of main table.");
    if (account.routeTables.get(input.RouteTableId).vpcId !== account.routeTables.get(tableId).vpcId)
      invalidValue("routeTableId", input.RouteTableId, "It belongs to another VPC than the association.");
    account.tableAssociations.delete(id);
    return { NewAssociationId: account.tableAssociations.add({ tableId: input.RouteTableId, subnetId }).id };
  }),

  CreateRoute: action(routeFields, (account, input) => {
    const { table, cidr, route } = locate(account, input);
    const target = targetOf(account, table, input);
    checkDestination(account, table.vpcId, cidr, target.gatewayId !== undefined);
    if (route) refuse("RouteAlreadyExists", `The route identified by ${cidr} already exists.`);
    account.checkQuota("routesPerTable", account.routes.count(table.id) + 1);
    account.routes.add({ tableId: table.id, destination: cidr, ...target }, `${table.id}:${cidr}`);
    return { Return: true };
  }),

  ReplaceRoute: action(routeFields, (account, input) => {
    const { table, cidr, route } = locate(account, input);
    if (!route)
      refuse(
        "InvalidParameterValue",
        `There is no route defined for '${cidr}' in the route table. Use CreateRoute instead.`,
      );
    const target = targetOf(account, table, input);
    checkDestination(account, table.vpcId, cidr, target.gatewayId !== undefined);
    account.routes.update(route.id, target);
    return {};
  }),

  DeleteRoute: action(destination, (account, input) => {
    const { table, cidr, route } = locate(account, input);
    if (account.blocks.under(table.vpcId).some((block) => block.cidr === cidr)) {
      refuse("InvalidParameterValue", `cannot remove local route ${cidr} in route table ${table.id}`);
    }
    if (!route)
      refuse("InvalidRoute.NotFound", `no route with destination-cidr-block ${cidr} in route table ${table.id}`);
    account.routes.delete(route.id);
    return {};
  }),
};
