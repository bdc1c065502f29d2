import type { SecurityGroup } from "@aws-sdk/client-ec2";
import { mapped } from "../../../profile.ts";
import { UNKNOWN, unknown } from "../../../template/unknown.ts";
import type { Lookup, LookupContext } from "../../lookup.ts";
import { TAGS } from "../../part.ts";
import { LABELS } from "../labels.ts";
import { present } from "../parts/steps.ts";
import { tagValue } from "../parts/tags.ts";
import { describeRule, type Rule, rulesOf } from "../rule.ts";
import { findHomeVpc } from "./home-vpc.ts";
import { profileLine, staleMapping, unmapped } from "./not-found.ts";

export interface ExistingGroup {
  readonly id: string;
  readonly name: string;
  readonly vpcId: string;
  readonly rules: readonly Rule[];
  /** No stack keeps its rules, and its owner has tagged it as one that Hearth may change. */
  readonly takesRules?: boolean;
}

/** The form of a stack's group that no interface carries. It holds the rules as written, for other stacks to copy. */
export const PATTERN = "pattern";
/** Stands in for the VPC of a pattern, so that it is copied wherever it is used. */
export const NO_VPC = "none";

/** By the profile, by id, among the project's other stacks, or by name in the home VPC. */
export const groupLookup: Lookup<ExistingGroup> = {
  name: "security group",
  async ask(name, context) {
    const { cloud, profile } = context;
    const target = mapped(profile.security_groups, name);
    const id = target ?? (/^sg-[0-9a-f]{8,}$/.test(name) ? name : undefined);
    const pattern = id ? undefined : await ofOtherStack(name, context);
    if (pattern) return pattern;
    const group = await (id ? cloud.describe("securityGroup", id) : named(name, await findHomeVpc(context), context));
    if (group) {
      const isOffered = tagValue(group.Tags, TAGS.install) === context.install;
      return { ...toGroup(group), takesRules: isOffered && tagValue(group.Tags, TAGS.token) === undefined };
    }
    if (target) throw staleMapping("UnknownSecurityGroup", name, target, cloud.region);
    const problem = `There is no security group "${name}" in the project's stacks or in the home VPC.`;
    throw unmapped("UnknownSecurityGroup", problem, profileLine("security_groups", name, "sg-..."));
  },
  assume: assumedGroup,
};

/** The default group of the VPC with this id. */
export const defaultGroupLookup: Lookup<ExistingGroup> = {
  name: "default security group",
  ask: async (vpcId, context) =>
    toGroup(present(await named("default", vpcId, context), `the default group of ${vpcId}`)),
  assume: () => assumedGroup("default"),
};

async function ofOtherStack(name: string, context: LookupContext): Promise<ExistingGroup | undefined> {
  if (name === "default") return undefined;
  const patterns = await context.cloud.list("securityGroup", {
    [`tag:${TAGS.install}`]: context.install,
    [`tag:${LABELS.project}`]: context.project,
    [`tag:${LABELS.form}`]: PATTERN,
  });
  const [first, ...others] = patterns.filter(({ Tags }) =>
    [LABELS.group, "Name"].some((key) => tagValue(Tags, key) === name),
  );
  if (others.length === 0)
    return first && { ...toGroup(first), name: tagValue(first.Tags, "Name") ?? name, vpcId: NO_VPC };
  const problem = `Several stacks have a security group named "${name}". Its UUID would tell them apart.`;
  throw unmapped("UnknownSecurityGroup", problem, profileLine("security_groups", name, "sg-..."));
}

async function named(
  name: string,
  vpcId: string | undefined,
  { cloud }: LookupContext,
): Promise<SecurityGroup | undefined> {
  const matches = vpcId ? await cloud.list("securityGroup", { "vpc-id": vpcId, "group-name": name }) : [];
  return matches.find((group) => group.GroupName === name);
}

function toGroup(group: SecurityGroup): ExistingGroup {
  return {
    id: present(group.GroupId, "the group's id"),
    name: present(group.GroupName, "the group's name"),
    vpcId: present(group.VpcId, "the group's VPC"),
    // EC2 lists rules in no steady order.
    rules: rulesOf(group).sort((a, b) => describeRule(a).localeCompare(describeRule(b))),
  };
}

function assumedGroup(name: string): ExistingGroup {
  return { id: unknown(`group ${name}`), name, vpcId: UNKNOWN, rules: [] };
}
