import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { overlaps } from "./cidr.ts";
import type { Network } from "./topics.ts";
import { vpcKeyOf } from "./vpc-layout.ts";

const FORESEEN = "subnets";

/** A subnet as the rehearsal placed it. */
interface Placed {
  readonly path: string;
  readonly cidr: string;
  readonly networkId: string;
  readonly vpcKey: string;
  readonly spill: number;
}

/**
 * Which of the VPCs for its range a subnet goes in, from 0: the first where it overlaps nothing. The rehearsal decides,
 * since it takes subnets in a steady order, and the choice is kept, so that a subnet stays when its rival goes.
 */
export async function chooseSpill(context: Context, cidr: string, network: Network): Promise<number> {
  const path = JSON.stringify(context.path);
  const rehearsed = (): Placed[] => context.foreseen(FORESEEN).map((entry) => JSON.parse(entry) as Placed);
  const kept = await context.choose("spill", () => String(rehearsed().find((one) => one.path === path)?.spill ?? 0));
  if (!context.rehearsing) return Number(kept);

  const all = rehearsed();
  const own = all.findIndex((one) => one.path === path);
  const vpcKey = vpcKeyOf(cidr, network);
  const earlier = (own < 0 ? all : all.slice(0, own)).filter((one) => one.vpcKey === vpcKey);
  const spill = isUnknown(kept) ? firstFree(cidr, network, earlier) : Number(kept);
  const placed: Placed = { path, cidr, networkId: network.id, vpcKey, spill };
  context.foresee(FORESEEN, JSON.stringify(placed));
  checkNeighbours(
    context,
    placed,
    earlier.filter((one) => one.spill === spill),
  );
  return spill;
}

/** The subnets of a network stay together, and in the VPC that the template gives them, if it gives one. */
function firstFree(cidr: string, network: Network, earlier: readonly Placed[]): number {
  const sibling = earlier.find((one) => one.networkId === network.id);
  if (sibling || network.vpc) return sibling?.spill ?? 0;
  const taken = new Set(earlier.filter((one) => overlaps(cidr, one.cidr)).map((one) => one.spill));
  let spill = 0;
  while (taken.has(spill)) spill++;
  return spill;
}

function checkNeighbours(context: Context, { cidr, networkId, spill }: Placed, neighbours: readonly Placed[]): void {
  const clash = neighbours.find((one) => overlaps(cidr, one.cidr));
  if (clash) {
    const advice =
      clash.networkId === networkId
        ? "Change one."
        : "Change one or, if one is new, make it depend on the other, so that it gets a VPC of its own.";
    const message = `${cidr} overlaps ${clash.cidr}, another subnet of this stack, and both would be in one VPC. ${advice}`;
    throw context.unsupported(message, ["cidr"]);
  }
  if (spill > 0) {
    const message = `A VPC cannot hold subnets that overlap, so ${cidr} goes in a further VPC, which counts towards the region's quota.`;
    context.warn("SubnetSpilled", message, ["cidr"]);
  }
  if (neighbours.some((one) => one.networkId !== networkId)) {
    const message =
      "This network shares a VPC with another of the stack, so they can reach each other even with no router between them. Only security groups keep them apart.";
    context.warn("NetworksJoined", message, ["network"]);
  }
}
