import type { Subnet } from "@aws-sdk/client-ec2";
import { ACCOUNT_ID, type Account } from "../account.ts";
import { action, flagValue, text } from "../action.ts";
import { hasDependencies, refuse } from "../aws-error.ts";
import type { SubnetRow } from "../rows.ts";
import { contains, overlaps, parseBlock, parseNetworkBlock } from "./cidr.ts";
import { describe, type Filters, ids, paged } from "./describe.ts";
import { freeIpCount } from "./private-ips.ts";
import { tagged, tagsFor, tagsOf } from "./tags.ts";
import { checkZone } from "./zones.ts";

const filters: Filters<SubnetRow> = {
  "subnet-id": (subnet) => subnet.id,
  "vpc-id": (subnet) => subnet.vpcId,
  "cidr-block": (subnet) => subnet.cidr,
  "availability-zone": (subnet) => subnet.zone,
  "default-for-az": (subnet) => subnet.stock === true,
  "map-public-ip-on-launch": (subnet) => subnet.mapPublicIp,
  "owner-id": () => ACCOUNT_ID,
  state: () => "available",
};

function view(account: Account, subnet: SubnetRow): Subnet {
  return {
    SubnetId: subnet.id,
    VpcId: subnet.vpcId,
    OwnerId: ACCOUNT_ID,
    State: "available",
    CidrBlock: subnet.cidr,
    AvailabilityZone: subnet.zone,
    AvailableIpAddressCount: freeIpCount(account, subnet),
    DefaultForAz: subnet.stock === true,
    MapPublicIpOnLaunch: subnet.mapPublicIp,
    Tags: tagsOf(subnet),
  };
}

export const subnetActions = {
  CreateSubnet: action(
    { VpcId: text, CidrBlock: text, AvailabilityZone: text.optional(), ...tagged },
    (account, input) => {
      const vpcId = account.vpcs.get(input.VpcId).id;
      const block = parseNetworkBlock(input.CidrBlock, "InvalidSubnet.Range");
      if (!account.blocks.under(vpcId).some(({ cidr }) => contains(parseBlock(cidr), block))) {
        refuse("InvalidSubnet.Range", `The CIDR '${input.CidrBlock}' is invalid.`);
      }
      const siblings = account.subnets.under(vpcId);
      if (siblings.some(({ cidr }) => overlaps(parseBlock(cidr), block))) {
        refuse("InvalidSubnet.Conflict", `The CIDR '${input.CidrBlock}' conflicts with another subnet`);
      }
      account.checkQuota("subnetsPerVpc", siblings.length + 1);
      // EC2 promises no particular zone, so a caller that names none gets a different one each time.
      const zone = checkZone(
        account,
        input.AvailabilityZone ?? account.zones[account.subnets.size % account.zones.length],
      );
      const tags = tagsFor(input, "subnet");
      return {
        Subnet: view(account, account.subnets.add({ vpcId, cidr: block.cidr, zone, mapPublicIp: false, tags })),
      };
    },
  ),

  DeleteSubnet: action({ SubnetId: text }, (account, { SubnetId }) => {
    account.subnets.get(SubnetId);
    if (account.interfaces.count(SubnetId) > 0) hasDependencies("subnet", SubnetId);
    account.tableAssociations.deleteUnder(SubnetId);
    account.subnets.delete(SubnetId);
    return {};
  }),

  DescribeSubnets: action({ SubnetIds: ids, ...paged }, (account, input, caller) => {
    const { rows, next } = describe(account, caller, account.subnets, filters, input, input.SubnetIds);
    return { Subnets: rows.map((subnet) => view(account, subnet)), ...next };
  }),

  ModifySubnetAttribute: action({ SubnetId: text, MapPublicIpOnLaunch: flagValue }, (account, input) => {
    account.subnets.update(input.SubnetId, { mapPublicIp: input.MapPublicIpOnLaunch.Value });
    return {};
  }),
};
