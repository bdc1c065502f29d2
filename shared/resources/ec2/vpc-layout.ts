import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { blockAround, contains, PRIVATE_RANGES } from "./cidr.ts";
import { cidrBlockPart } from "./parts/cidr-block.ts";
import { subnetPart } from "./parts/subnet.ts";
import type { Tag } from "./parts/tags.ts";
import { vpcPart } from "./parts/vpc.ts";
import type { Network, Vpc } from "./topics.ts";
import { stackZone } from "./zone.ts";

export const BLOCK_PREFIX = 16;
export const LONGEST_PREFIX = 28;

// EC2 will not add 172.31/16 to a VPC, and will not mix the other ranges in one.
const FAMILIES = ["172.31.0.0/16", ...PRIVATE_RANGES, "100.64.0.0/10"];

export interface Site {
  readonly network: Network;
  /** By default, the stack's. */
  readonly zone?: string;
  readonly assignsPublicIps?: boolean;
  /** Which of the VPCs for its range it goes in. By default, the first. */
  readonly spill?: number;
}

/**
 * Makes a subnet in its network's VPC or, if that has none, in the root stack's VPC for its range of addresses, which
 * the first such subnet brings into being.
 */
export async function layOutSubnet(
  context: Context,
  cidr: string,
  tags: readonly Tag[],
  site: Site,
): Promise<{ id: string; zone: string; vpc: Vpc }> {
  const { vpc, blockIds } = vpcAround(context, cidr, site);
  const zone = site.zone ?? (await stackZone(context));
  const spec = { vpcId: vpc.id, cidr, zone, tags, ...(site.assignsPublicIps && { assignsPublicIps: true }) };
  const { id } = context.ensure(subnetPart, "subnet", spec, { needs: blockIds });
  return { id, zone, vpc };
}

/** Subnets with the same key are in one VPC, unless they overlap. */
export function vpcKeyOf(cidr: string, { vpc, vpcSettings, id }: Network): string {
  return vpc?.key ?? (vpcSettings ? `${familyOf(cidr)} of ${id}` : familyOf(cidr));
}

/** The range whose subnets can share a VPC with this one. */
function familyOf(cidr: string): string {
  return FAMILIES.find((family) => contains(family, cidr)) ?? blockAround(cidr, BLOCK_PREFIX);
}

const UNKNOWN_VPC: Vpc = { key: UNKNOWN, id: UNKNOWN, ranges: [], defaultGroupId: UNKNOWN };

function vpcAround(context: Context, cidr: string, { network, spill }: Site): { vpc: Vpc; blockIds: string[] } {
  if (network.vpc) checkInside(context, cidr, network.vpc);
  if (network.vpc || isUnknown(cidr)) return { vpc: network.vpc ?? UNKNOWN_VPC, blockIds: [] };
  const key = spill ? `${vpcKeyOf(cidr, network)} (${spill + 1})` : vpcKeyOf(cidr, network);
  const blocks = blocksFor(cidr);
  const first = context.sharedParts(vpcPart).find((part) => part.name === key)?.spec.cidr ?? blocks[0];
  const spec = { cidr: first, tags: [], ...network.vpcSettings };
  const { id, defaultGroupId } = context.ensure(vpcPart, key, spec, { shared: true });
  const blockIds = blocks
    .filter((block) => block !== spec.cidr)
    .map(
      (block) =>
        context.ensure(
          cidrBlockPart,
          key === familyOf(cidr) ? block : `${block} in ${key}`,
          { vpcId: id, cidr: block },
          { shared: true },
        ).id,
    );
  return { vpc: { key, id, ranges: [familyOf(cidr)], defaultGroupId }, blockIds };
}

function checkInside(context: Context, cidr: string, { blocks = [] }: Vpc): void {
  if ([cidr, ...blocks].some(isUnknown) || blocks.some((block) => contains(block, cidr))) return;
  const message = `${cidr} is outside its VPC, which has ${blocks.join(" and ")}. On EC2 a subnet must lie within its VPC.`;
  throw context.invalid("SubnetOutsideVpc", message, ["cidr"]);
}

/** A VPC that has 10.1/16 can no longer add 10.0/16, so that one always goes in first. */
function blocksFor(cidr: string): [string, ...string[]] {
  const block = blockAround(cidr, BLOCK_PREFIX);
  return block === "10.1.0.0/16" ? ["10.0.0.0/16", block] : [block];
}
