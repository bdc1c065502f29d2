import type { Vpc as Ec2Vpc } from "@aws-sdk/client-ec2";
import { TemplateError } from "../../../template/diagnostics.ts";
import { UNKNOWN } from "../../../template/unknown.ts";
import type { Lookup } from "../../lookup.ts";
import { contains, PRIVATE_RANGES } from "../cidr.ts";
import type { Vpc } from "../topics.ts";

/** A VPC that is not the stack's own, by its id. */
export const vpcLookup: Lookup<Vpc> = {
  name: "VPC",
  async ask(id, { cloud }) {
    const vpc = /^vpc-[0-9a-f]+$/.test(id) ? await cloud.describe("vpc", id) : undefined;
    if (!vpc) {
      const message = `There is no VPC "${id}" in this stack or in ${cloud.region}. Give a VPC of the stack, or the id of one that exists (vpc-...).`;
      throw new TemplateError("UnknownVpc", message);
    }
    const [gateway] = await cloud.list("internetGateway", { "attachment.vpc-id": id });
    return { ...existingVpc(id, vpc), blocks: blocksOf(vpc), existing: { gatewayId: gateway?.InternetGatewayId } };
  },
  assume: (id) => ({
    key: id,
    id: UNKNOWN,
    ranges: [],
    defaultGroupId: undefined,
    blocks: [UNKNOWN],
    existing: { gatewayId: UNKNOWN },
  }),
};

export function existingVpc(id: string, vpc: Ec2Vpc | undefined): Vpc {
  return { key: id, id, ranges: rangesAround(blocksOf(vpc)), defaultGroupId: undefined };
}

/** The addresses that count as inside a VPC with these blocks. */
export function rangesAround(blocks: readonly string[]): string[] {
  return [...new Set(blocks.map((block) => PRIVATE_RANGES.find((range) => contains(range, block)) ?? block))].sort();
}

function blocksOf(vpc: Ec2Vpc | undefined): string[] {
  return (vpc?.CidrBlockAssociationSet ?? []).flatMap((block) =>
    block.CidrBlockState?.State === "associated" ? (block.CidrBlock ?? []) : [],
  );
}
