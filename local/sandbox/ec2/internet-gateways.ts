import type { AttachmentStatus, InternetGateway } from "@aws-sdk/client-ec2";
import { ACCOUNT_ID } from "../account.ts";
import { action, text } from "../action.ts";
import { hasDependencies, refuse } from "../aws-error.ts";
import type { GatewayRow } from "../rows.ts";
import { describe, type Filters, ids, paged } from "./describe.ts";
import { tagged, tagsFor, tagsOf } from "./tags.ts";

// What EC2 reports for an attached internet gateway, though the SDK's type does not list it.
const ATTACHED = "available" as AttachmentStatus;

const filters: Filters<GatewayRow> = {
  "internet-gateway-id": (gateway) => gateway.id,
  "attachment.vpc-id": (gateway) => gateway.vpcId,
  "attachment.state": (gateway) => gateway.vpcId && ATTACHED,
  "owner-id": () => ACCOUNT_ID,
};

function view(gateway: GatewayRow): InternetGateway {
  return {
    InternetGatewayId: gateway.id,
    OwnerId: ACCOUNT_ID,
    Attachments: gateway.vpcId ? [{ VpcId: gateway.vpcId, State: ATTACHED }] : [],
    Tags: tagsOf(gateway),
  };
}

export const gatewayActions = {
  CreateInternetGateway: action(tagged, (account, input) => {
    account.checkQuota("internetGateways", account.gateways.size + 1);
    return { InternetGateway: view(account.gateways.add({ tags: tagsFor(input, "internet-gateway") })) };
  }),

  DeleteInternetGateway: action({ InternetGatewayId: text }, (account, { InternetGatewayId: id }) => {
    if (account.gateways.get(id).vpcId) hasDependencies("internetGateway", id);
    account.gateways.delete(id);
    return {};
  }),

  DescribeInternetGateways: action({ InternetGatewayIds: ids, ...paged }, (account, input, caller) => {
    const { rows, next } = describe(account, caller, account.gateways, filters, input, input.InternetGatewayIds);
    return { InternetGateways: rows.map(view), ...next };
  }),

  AttachInternetGateway: action(
    { InternetGatewayId: text, VpcId: text },
    (account, { InternetGatewayId: id, VpcId }) => {
      const { vpcId } = account.gateways.get(id);
      account.vpcs.get(VpcId);
      if (vpcId) refuse("Resource.AlreadyAssociated", `resource ${id} is already attached to network ${vpcId}`);
      if (account.gateways.count(VpcId) > 0)
        refuse("InvalidParameterValue", `Network ${VpcId} already has an internet gateway attached`);
      account.gateways.update(id, { vpcId: VpcId });
      return {};
    },
  ),

  DetachInternetGateway: action(
    { InternetGatewayId: text, VpcId: text },
    (account, { InternetGatewayId: id, VpcId }) => {
      if (account.gateways.get(id).vpcId !== VpcId)
        refuse("Gateway.NotAttached", `resource ${id} is not attached to network ${VpcId}`);
      if (account.interfaces.under(VpcId).some((nic) => nic.automaticIp || account.addresses.count(nic.id) > 0)) {
        refuse(
          "DependencyViolation",
          `Network ${VpcId} has some mapped public address(es). Please unmap those public address(es) before detaching the gateway.`,
        );
      }
      account.gateways.update(id, { vpcId: undefined });
      return {};
    },
  ),
};
