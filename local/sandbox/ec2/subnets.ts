import type { Subnet } from "@aws-sdk/client-ec2";
import ipaddr from "ipaddr.js";
import { ACCOUNT_ID, type Account } from "../account.ts";
import { action, flag, flagValue, requireOneOf, text } from "../action.ts";
import { hasDependencies, invalidValue, missing, refuse } from "../aws-error.ts";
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
    CidrBlock: subnet.cidr || undefined,
    ...(subnet.ipv6Cidr && {
      Ipv6Native: !subnet.cidr,
      AssignIpv6AddressOnCreation: subnet.assignsIpv6 ?? !subnet.cidr,
      Ipv6CidrBlockAssociationSet: [{ Ipv6CidrBlock: subnet.ipv6Cidr, Ipv6CidrBlockState: { State: "associated" } }],
    }),
    AvailabilityZone: subnet.zone,
    AvailableIpAddressCount: subnet.cidr ? freeIpCount(account, subnet) : 0,
    DefaultForAz: subnet.stock === true,
    MapPublicIpOnLaunch: subnet.mapPublicIp,
    Tags: tagsOf(subnet),
  };
}

function freeBlock(account: Account, vpcId: string, wanted: string): string {
  const block = parseNetworkBlock(wanted, "InvalidSubnet.Range");
  if (!account.blocks.under(vpcId).some(({ cidr }) => contains(parseBlock(cidr), block)))
    refuse("InvalidSubnet.Range", `The CIDR '${wanted}' is invalid.`);
  if (account.subnets.under(vpcId).some(({ cidr }) => cidr && overlaps(parseBlock(cidr), block)))
    refuse("InvalidSubnet.Conflict", `The CIDR '${wanted}' conflicts with another subnet`);
  return block.cidr;
}

function checkIpv6Block(account: Account, vpcId: string, wanted: string): void {
  if (!ipaddr.IPv6.isValidCIDR(wanted)) invalidValue("ipv6CidrBlock", wanted, "It is not an IPv6 block.");
  const [address, prefix] = ipaddr.IPv6.parseCIDR(wanted);
  const meets = (other: string | undefined): boolean => {
    const [start, length] = other ? ipaddr.IPv6.parseCIDR(other) : [];
    return start !== undefined && address.match(start, Math.min(prefix, length ?? prefix));
  };
  if (![56, 60, 64].includes(prefix) || !meets(account.vpcs.get(vpcId).ipv6Cidr))
    refuse("InvalidSubnet.Range", `The IPv6 CIDR '${wanted}' is invalid.`);
  if (account.subnets.under(vpcId).some(({ ipv6Cidr }) => meets(ipv6Cidr)))
    refuse("InvalidSubnet.Conflict", `The IPv6 CIDR '${wanted}' conflicts with another subnet`);
}

export const subnetActions = {
  CreateSubnet: action(
    {
      VpcId: text,
      CidrBlock: text.optional(),
      Ipv6CidrBlock: text.optional(),
      Ipv6Native: flag.optional(),
      AvailabilityZone: text.optional(),
      ...tagged,
    },
    (account, input) => {
      const vpcId = account.vpcs.get(input.VpcId).id;
      const { CidrBlock, Ipv6CidrBlock: ipv6Cidr, Ipv6Native } = input;
      if (Ipv6Native && CidrBlock) refuse("InvalidParameterCombination", "An IPv6-only subnet takes no IPv4 block.");
      if (Ipv6Native || ipv6Cidr) checkIpv6Block(account, vpcId, ipv6Cidr ?? missing("ipv6CidrBlock"));
      const cidr = Ipv6Native ? "" : freeBlock(account, vpcId, CidrBlock ?? missing("CidrBlock"));
      account.checkQuota("subnetsPerVpc", account.subnets.count(vpcId) + 1);
      // EC2 promises no particular zone, so a caller that names none gets a different one each time.
      const zone = checkZone(
        account,
        input.AvailabilityZone ?? account.zones[account.subnets.size % account.zones.length],
      );
      const tags = tagsFor(input, "subnet");
      return {
        Subnet: view(account, account.subnets.add({ vpcId, cidr, ipv6Cidr, zone, mapPublicIp: false, tags })),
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

  ModifySubnetAttribute: action(
    { SubnetId: text, MapPublicIpOnLaunch: flagValue.optional(), AssignIpv6AddressOnCreation: flagValue.optional() },
    (account, { SubnetId, MapPublicIpOnLaunch, AssignIpv6AddressOnCreation }) => {
      requireOneOf({ MapPublicIpOnLaunch, AssignIpv6AddressOnCreation });
      if (MapPublicIpOnLaunch) account.subnets.update(SubnetId, { mapPublicIp: MapPublicIpOnLaunch.Value });
      else account.subnets.update(SubnetId, { assignsIpv6: AssignIpv6AddressOnCreation?.Value });
      return {};
    },
  ),
};
