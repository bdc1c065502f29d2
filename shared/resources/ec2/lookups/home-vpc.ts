import { TemplateError } from "../../../template/diagnostics.ts";
import type { LookupContext } from "../../lookup.ts";

/** The id of the VPC in which names are looked for, if there is one. */
export async function findHomeVpc({ cloud, profile }: LookupContext): Promise<string | undefined> {
  if (profile.vpc === undefined) return (await cloud.list("vpc", { "is-default": "true" }))[0]?.VpcId;
  if (await cloud.describe("vpc", profile.vpc)) return profile.vpc;
  throw new TemplateError("UnknownVpc", `The profile's vpc, ${profile.vpc}, does not exist in ${cloud.region}.`);
}
