import type { Context } from "../context.ts";
import { findVpc } from "../ec2/named-vpcs.ts";
import type { Vpc } from "../ec2/topics.ts";
import { string } from "../schema.ts";

export const vpc_id = string(
  "A VPC of the stack, or the id of one that exists. By default, the one that it is used in.",
);

/** Undefined for a network that leaves its VPC to its subnets. */
export async function vpcNamed(context: Context, reference: string | undefined): Promise<Vpc | undefined> {
  return reference ? (await findVpc(context, reference, ["vpc_id"])).vpc : undefined;
}
