import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { DEFAULT_GROUP, innerRules, isVpcDefault } from "../ec2/group-copies.ts";
import { type ExistingGroup, groupLookup } from "../ec2/lookups/security-group.ts";
import { fromNeutronRule } from "../ec2/neutron-rule.ts";
import { addedRulePart } from "../ec2/parts/security-group-rules.ts";
import { describeRule, type Rule } from "../ec2/rule.ts";
import { findNamed, GROUPS, type Group, RULES_OF_GROUP } from "../ec2/topics.ts";
import { TAGS } from "../part.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import { RULE_FIELDS } from "./rule-fields.ts";

const GROUP_PATH = ["security_group"];

export const securityGroupRule = defineResource({
  name: "OS::Neutron::SecurityGroupRule",
  description: "One more rule in a security group.",
  properties: {
    security_group: string("The group's id or name.", { required: true }),
    description: string("What it is for.", { approximated: "It is not copied to EC2." }),
    protocol: string("A protocol's name or number.", { default: "tcp" }),
    remote_group: string("The group at the other end."),
    ...RULE_FIELDS,
  },
  attributes: {},
  announces: [{ topic: RULES_OF_GROUP, property: "security_group" }],

  async deploy(context, properties) {
    const { remote_group: remoteGroup, remote_ip_prefix } = properties;
    if (remoteGroup && remote_ip_prefix)
      throw context.invalid("PropertyConflict", "Give remote_group or remote_ip_prefix, not both.", ["remote_group"]);
    const group = await findGroup(context, properties.security_group, "security_group");
    if (remoteGroup) await findGroup(context, remoteGroup, "remote_group");
    for (const rule of fromNeutronRule(context, { ...properties, remoteGroup }, [])) {
      context.publish(RULES_OF_GROUP, group?.id ?? DEFAULT_GROUP, rule);
      if (!group) warnOfReach(context, "A VPC's default group is left as it is.");
      else if ("vpcId" in group && !isUnknown(group.vpcId)) await addToExisting(context, rule, group);
    }
    return { id: context.ownId };
  },
});

/** Undefined for the default group, of which each VPC has its own. */
async function findGroup(
  context: Context,
  reference: string,
  property: string,
): Promise<Group | ExistingGroup | undefined> {
  if (isVpcDefault(context, reference)) return undefined;
  return findNamed(context, GROUPS, reference, [property]) ?? context.lookup(groupLookup, reference, [property]);
}

async function addToExisting(context: Context, rule: Rule, group: ExistingGroup): Promise<void> {
  if (!group.takesRules) {
    const advice = `Hearth changes a group that exists only if no stack made it and it has the ${TAGS.install} tag.`;
    return warnOfReach(context, advice);
  }
  const rules = await innerRules(context, rule, group, ["remote_group"]);
  if (rule.peerKind === "cidr" && !rules.includes(rule)) {
    const message =
      "The group's other members admit only private addresses by this rule, because they may have public addresses that nothing is meant to reach.";
    context.warn("RuleKeptInside", message, GROUP_PATH);
  }
  await context.each(rules, async (one) =>
    context.ensure(addedRulePart, describeRule(one), { groupId: group.id, rule: one }),
  );
}

function warnOfReach(context: Context, why: string): void {
  const message = `The rule applies to this stack's ports and servers in the group, and not to its other members. ${why}`;
  context.warn("RuleOnlyInStack", message, GROUP_PATH);
}
