import type { Filters } from "../../../cloud/cloud.ts";
import { type Kind, LISTINGS } from "../../../cloud/listings.ts";
import { TemplateError } from "../../../template/diagnostics.ts";
import { UNKNOWN } from "../../../template/unknown.ts";
import { findHomeVpc } from "../../ec2/lookups/home-vpc.ts";
import type { Lookup } from "../../lookup.ts";

/** The account's id, or an empty string if it has no VPC to read that from. The argument only tells askings apart. */
export const accountLookup: Lookup<string> = {
  name: "account",
  async ask(_occasion, { cloud }) {
    const { SecurityGroups } = await cloud.ec2("DescribeSecurityGroups", { MaxResults: 5 });
    return SecurityGroups?.[0]?.OwnerId ?? "";
  },
  assume: () => UNKNOWN,
};

/** Where EC2 puts an instance that names no subnet. The argument is a zone, or empty for any. */
export const defaultSubnetLookup: Lookup<string> = {
  name: "default subnet",
  async ask(zone, context) {
    const vpcId = await findHomeVpc(context);
    const subnets = vpcId ? await context.cloud.list("subnet", { "vpc-id": vpcId }) : [];
    const rank = ({ DefaultForAz, AvailabilityZone, SubnetId }: (typeof subnets)[number]): string =>
      `${DefaultForAz ? 0 : 1} ${AvailabilityZone} ${SubnetId}`;
    const [first] = subnets
      .filter((subnet) => !zone || subnet.AvailabilityZone === zone)
      .sort((a, b) => rank(a).localeCompare(rank(b)));
    if (first?.SubnetId) return first.SubnetId;
    const message = `The instance names no subnet, and ${zone || context.cloud.region} has no default one. Give SubnetId, or a relationship to a Subnet.`;
    throw new TemplateError("UnknownSubnet", message);
  },
  assume: () => UNKNOWN,
  // A subnet that is added later must not move anyone's instance.
  pin: (_zone, profile) => profile.vpc ?? "",
};

const GONE = ["shutting-down", "terminated", "deleting", "deleted", "failed"];

/** EC2's description, as JSON, of something that is not the stack's own. */
export function existingLookup(kind: Kind, noun: string): Lookup<string> {
  return {
    name: `existing ${kind}`,
    async ask(id, { cloud }) {
      // A filter would take these for wildcards.
      const [found] = /[*?\\]/.test(id) ? [] : await cloud.list(kind, filterFor(kind, id));
      const state = found && "State" in found ? found.State : undefined;
      if (found && !GONE.includes((typeof state === "object" ? state.Name : state) ?? "")) return JSON.stringify(found);
      throw new TemplateError("UnknownExternalResource", `There is no ${noun} "${id}" in ${cloud.region}.`);
    },
    assume: () => UNKNOWN,
  };
}

function filterFor(kind: Kind, id: string): Filters {
  if (kind === "keyPair") return { "key-name": id };
  if (kind === "address" && !id.startsWith("eipalloc-")) return { "public-ip": id };
  return { [LISTINGS[kind].idFilter]: id };
}
