import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { blockAround, isIpv4, prefixOf } from "./cidr.ts";
import { rangesAround, vpcLookup } from "./lookups/vpc.ts";
import { type VpcSettings, vpcPart } from "./parts/vpc.ts";
import { findNamed, NETWORKS, type Network } from "./topics.ts";
import { BLOCK_PREFIX, LONGEST_PREFIX } from "./vpc-layout.ts";

// IBM's and CFN's templates speak of VPCs, where Neutron's leave them to Hearth. Such a VPC is a network.

export type Grounds = Pick<Network, "vpc" | "vpcSettings">;

/** Makes a VPC with this block. Without one that EC2 takes, it is left for the network's first subnet to make. */
export function makeVpc(
  context: Context,
  written: string | undefined,
  settings: VpcSettings,
  path: PropertyPath,
): Grounds {
  const cidr = written && usableBlock(context, written, path);
  if (!cidr) return { vpcSettings: settings };
  const { id, defaultGroupId } = context.ensure(vpcPart, "vpc", { ...settings, cidr });
  const ranges = isUnknown(cidr) ? [] : rangesAround([cidr]);
  return { vpc: { key: context.physicalName, id, ranges, defaultGroupId, blocks: [cidr] } };
}

/** One of the stack's networks, or else a VPC that exists. */
export async function findVpc(context: Context, reference: string, path: PropertyPath): Promise<Network> {
  const own = findNamed(context, NETWORKS, reference, path);
  if (own) return own;
  return { id: reference, name: reference, portSecurity: true, vpc: await context.lookup(vpcLookup, reference, path) };
}

function usableBlock(context: Context, cidr: string, path: PropertyPath): string | undefined {
  if (isUnknown(cidr)) return cidr;
  if (!isIpv4(cidr)) throw context.unsupported("Hearth's networks carry only IPv4. Use an IPv4 block.", path);
  if (prefixOf(cidr) > LONGEST_PREFIX)
    throw context.unsupported(`EC2's smallest VPC is a /${LONGEST_PREFIX}. Widen ${cidr}.`, path);
  if (prefixOf(cidr) >= BLOCK_PREFIX) return blockAround(cidr);
  const message = `EC2's largest block is a /${BLOCK_PREFIX}, so in place of ${cidr} the VPC gets the /${BLOCK_PREFIX} around each of its subnets.`;
  context.warn("VpcNarrowed", message, path);
  return undefined;
}
