import { TemplateError } from "../../../template/diagnostics.ts";
import { UNKNOWN } from "../../../template/unknown.ts";
import type { Lookup, LookupContext } from "../../lookup.ts";

/** The home VPC's id, or an empty string if there is none. It takes no argument. */
export const homeVpcLookup: Lookup<string> = {
  name: "home VPC",
  ask: async (_nothing, context) => (await findHomeVpc(context)) ?? "",
  assume: () => UNKNOWN,
};

/** The id of the VPC in which names are looked for, if there is one. */
export async function findHomeVpc({ cloud, profile }: LookupContext): Promise<string | undefined> {
  if (profile.vpc === undefined) return (await cloud.list("vpc", { "is-default": "true" }))[0]?.VpcId;
  if (await cloud.describe("vpc", profile.vpc)) return profile.vpc;
  throw new TemplateError("UnknownVpc", `The profile's vpc, ${profile.vpc}, does not exist in ${cloud.region}.`);
}
