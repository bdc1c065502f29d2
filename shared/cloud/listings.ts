import type * as Ec2 from "@aws-sdk/client-ec2";
import type { Ec2ReadAction } from "./actions.ts";
import type { Ec2Output } from "./cloud.ts";

/** The kinds of thing that can be listed, and what EC2 says about one. */
export interface Described {
  address: Ec2.Address;
  image: Ec2.Image;
  instance: Ec2.Instance;
  internetGateway: Ec2.InternetGateway;
  keyPair: Ec2.KeyPairInfo;
  natGateway: Ec2.NatGateway;
  networkInterface: Ec2.NetworkInterface;
  placementGroup: Ec2.PlacementGroup;
  rootVolumeTask: Ec2.ReplaceRootVolumeTask;
  routeTable: Ec2.RouteTable;
  securityGroup: Ec2.SecurityGroup;
  snapshot: Ec2.Snapshot;
  subnet: Ec2.Subnet;
  volume: Ec2.Volume;
  vpc: Ec2.Vpc;
}

export type Kind = keyof Described;

interface Listing<Item> {
  readonly action: Ec2ReadAction;
  readonly idFilter: string;
  items(page: object): readonly Item[] | undefined;
  id(item: Item): string | undefined;
}

function listing<Action extends Ec2ReadAction, Item>(
  action: Action,
  idFilter: string,
  items: (page: Ec2Output<Action>) => readonly Item[] | undefined,
  id: (item: Item) => string | undefined,
): Listing<Item> {
  return { action, idFilter, items: items as Listing<Item>["items"], id };
}

// biome-ignore format: a table reads best with a row to a line
export const LISTINGS: { readonly [K in Kind]: Listing<Described[K]> } = {
  address: listing("DescribeAddresses", "allocation-id", (page) => page.Addresses, (one) => one.AllocationId),
  image: listing("DescribeImages", "image-id", (page) => page.Images, (one) => one.ImageId),
  instance: listing("DescribeInstances", "instance-id", (page) => page.Reservations?.flatMap((one) => one.Instances ?? []), (one) => one.InstanceId),
  internetGateway: listing("DescribeInternetGateways", "internet-gateway-id", (page) => page.InternetGateways, (one) => one.InternetGatewayId),
  keyPair: listing("DescribeKeyPairs", "key-pair-id", (page) => page.KeyPairs, (one) => one.KeyPairId),
  natGateway: listing("DescribeNatGateways", "nat-gateway-id", (page) => page.NatGateways, (one) => one.NatGatewayId),
  networkInterface: listing("DescribeNetworkInterfaces", "network-interface-id", (page) => page.NetworkInterfaces, (one) => one.NetworkInterfaceId),
  placementGroup: listing("DescribePlacementGroups", "group-name", (page) => page.PlacementGroups, (one) => one.GroupName),
  rootVolumeTask: listing("DescribeReplaceRootVolumeTasks", "instance-id", (page) => page.ReplaceRootVolumeTasks, (one) => one.InstanceId),
  routeTable: listing("DescribeRouteTables", "route-table-id", (page) => page.RouteTables, (one) => one.RouteTableId),
  securityGroup: listing("DescribeSecurityGroups", "group-id", (page) => page.SecurityGroups, (one) => one.GroupId),
  snapshot: listing("DescribeSnapshots", "snapshot-id", (page) => page.Snapshots, (one) => one.SnapshotId),
  subnet: listing("DescribeSubnets", "subnet-id", (page) => page.Subnets, (one) => one.SubnetId),
  volume: listing("DescribeVolumes", "volume-id", (page) => page.Volumes, (one) => one.VolumeId),
  vpc: listing("DescribeVpcs", "vpc-id", (page) => page.Vpcs, (one) => one.VpcId),
};
