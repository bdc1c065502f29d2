import type { Context } from "../context.ts";
import { LABELS, labels } from "./labels.ts";
import { homeVpcLookup } from "./lookups/home-vpc.ts";
import { PATTERN } from "./lookups/security-group.ts";
import { securityGroupPart } from "./parts/security-group.ts";
import { rulesPart } from "./parts/security-group-rules.ts";
import { distinctRules } from "./rule.ts";
import { type Group, RULES_OF_GROUP } from "./topics.ts";

/**
 * Leaves a group's rules where the project's other stacks can find them. The forms that interfaces carry will not do:
 * they come and go with their users, and the inner one has lost its public rules.
 */
export async function keepPattern(context: Context, { id, name, description, rules }: Group): Promise<void> {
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
