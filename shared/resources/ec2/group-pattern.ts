import type { Context } from "../context.ts";
import { carryGroup } from "./group-copies.ts";
import { LABELS, labels } from "./labels.ts";
import { homeVpcLookup } from "./lookups/home-vpc.ts";
import { PATTERN } from "./lookups/security-group.ts";
import { securityGroupPart } from "./parts/security-group.ts";
import { rulesPart } from "./parts/security-group-rules.ts";
import { distinctRules } from "./rule.ts";
import { GROUPS, type Group, publishNamed, RULES_OF_GROUP, type Vpc } from "./topics.ts";

/** Tells the stack of a group. Given a VPC, it is made there as written, without waiting for an interface to use it. */
export async function makeGroup(context: Context, group: Group, vpc: Vpc | undefined): Promise<void> {
  if (vpc) await carryGroup(context, group, { subnet: { vpc }, exposed: true, path: [] });
  await keepPattern(context, group);
  publishNamed(context, GROUPS, group);
}

/**
 * Leaves a group's rules where the project's other stacks can find them. The forms that interfaces carry will not do:
 * they come and go with their users, and the inner one has lost its public rules.
 */
async function keepPattern(context: Context, { id, name, description, rules }: Group): Promise<void> {
  const vpcId = await context.lookup(homeVpcLookup, "");
  if (!vpcId) return;
  const tags = labels({ Name: name, [LABELS.project]: context.project, [LABELS.group]: id, [LABELS.form]: PATTERN });
  const spec = { vpcId, name: `${name}-${PATTERN}`, description: description || name, tags };
  const groupId = context.ensure(securityGroupPart, PATTERN, spec).id;
  const portable = [...rules, ...context.read(RULES_OF_GROUP, id)].flatMap((rule) => {
    if (rule.peerKind !== "group") return [rule];
    return rule.peer === id || rule.peer === name ? [{ ...rule, peer: groupId }] : [];
  });
  context.ensure(rulesPart, PATTERN, { groupId, rules: distinctRules(portable) });
}
