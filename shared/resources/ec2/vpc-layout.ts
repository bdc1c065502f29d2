import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { blockAround, contains, PRIVATE_RANGES } from "./cidr.ts";
import { cidrBlockPart } from "./parts/cidr-block.ts";
import { subnetPart } from "./parts/subnet.ts";
import type { Tag } from "./parts/tags.ts";
import { vpcPart } from "./parts/vpc.ts";
import type { Vpc } from "./topics.ts";
import { stackZone } from "./zone.ts";

export const BLOCK_PREFIX = 16;

// EC2 will not add 172.31/16 to a VPC, and will not mix the other ranges in one.
const FAMILIES = ["172.31.0.0/16", ...PRIVATE_RANGES, "100.64.0.0/10"];

/** Makes a subnet in the root stack's VPC for its range of addresses, which the first such subnet brings into being. */
export async function layOutSubnet(
  context: Context,
  cidr: string,
  tags: readonly Tag[],
): Promise<{ id: string; zone: string; vpc: Vpc }> {
  const { vpc, blockIds } = isUnknown(cidr) ? { vpc: UNKNOWN_VPC, blockIds: [] } : vpcAround(context, cidr);
  const zone = await stackZone(context);
  const { id } = context.ensure(subnetPart, "subnet", { vpcId: vpc.id, cidr, zone, tags }, { needs: blockIds });
  return { id, zone, vpc };
}

/** The range whose subnets can share a VPC with this one. */
export function familyOf(cidr: string): string {
  return FAMILIES.find((family) => contains(family, cidr)) ?? blockAround(cidr, BLOCK_PREFIX);
}

const UNKNOWN_VPC: Vpc = { key: UNKNOWN, id: UNKNOWN, ranges: [], defaultGroupId: UNKNOWN };

function vpcAround(context: Context, cidr: string): { vpc: Vpc; blockIds: string[] } {
  const key = familyOf(cidr);
  const blocks = blocksFor(cidr);
  const spec = context.sharedParts(vpcPart).find((part) => part.name === key)?.spec ?? { cidr: blocks[0], tags: [] };
  const { id, defaultGroupId } = context.ensure(vpcPart, key, spec, { shared: true });
  const blockIds = blocks
    .filter((block) => block !== spec.cidr)
    .map((block) => context.ensure(cidrBlockPart, block, { vpcId: id, cidr: block }, { shared: true }).id);
  return { vpc: { key, id, ranges: [key], defaultGroupId }, blockIds };
}

/** A VPC that has 10.1/16 can no longer add 10.0/16, so that one always goes in first. */
function blocksFor(cidr: string): [string, ...string[]] {
  const block = blockAround(cidr, BLOCK_PREFIX);
  return block === "10.1.0.0/16" ? ["10.0.0.0/16", block] : [block];
}
