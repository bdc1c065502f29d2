import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { makeGroup } from "../ec2/group-pattern.ts";
import { groupLookup } from "../ec2/lookups/security-group.ts";
import { fromNeutronRule } from "../ec2/neutron-rule.ts";
import { allowAll } from "../ec2/rule.ts";
import { GROUPS, type Vpc } from "../ec2/topics.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { list, type PropertiesOf, record, string } from "../schema.ts";
import * as common from "./common.ts";
import { RULE_FIELDS } from "./rule-fields.ts";

const PROPERTIES = {
  name: common.name,
  description: string("What it is for.", { onChange: "update" }),
  rules: list(
    "The traffic to allow. With no egress rule, all outbound traffic is allowed.",
    record("A rule.", {
      ...RULE_FIELDS,
      protocol: string("A protocol's name or number. By default, all."),
      remote_mode: string("Whether the other end is a block of addresses or a group.", {
        default: "remote_ip_prefix",
        allowed: ["remote_ip_prefix", "remote_group_id"],
      }),
      remote_group_id: string("The group at the other end. By default, this one."),
    }),
    { onChange: "update" },
  ),
};
type Properties = PropertiesOf<typeof PROPERTIES>;

export const securityGroup = defineResource({
  name: "OS::Neutron::SecurityGroup",
  description: "A security group. It is made on EC2, in a VPC, when an interface there first uses it.",
  properties: PROPERTIES,
  attributes: {},
  announces: [{ topic: GROUPS, property: "name" }],

  deploy: deployGroup,

  async describeExternal(context, reference) {
    const { id, name } = await context.lookup(groupLookup, reference);
    return toValueMap({ id, name });
  },
});

export async function deployGroup(
  context: Context,
  { name, description = "", rules: written }: Properties,
  vpc?: Vpc,
): Promise<Deployed> {
  const id = context.ownId;
  const rules = written.flatMap((rule, index) => {
    const namesGroup = rule.remote_mode === "remote_group_id";
    if (rule.remote_group_id && rule.remote_mode === "remote_ip_prefix") {
      const message =
        "As in Heat, remote_group_id counts only with remote_mode: remote_group_id. Without that, the rule is not limited to the group.";
      context.warn("RemoteGroupIgnored", message, ["rules", index, "remote_group_id"]);
    }
    return fromNeutronRule(context, { ...rule, remoteGroup: namesGroup ? rule.remote_group_id || id : undefined }, [
      "rules",
      index,
    ]);
  });
  if (written.every((rule) => rule.direction !== "egress")) rules.push(allowAll("egress"));
  const group = { id, name: name || context.physicalName, description, rules };
  await makeGroup(context, group, vpc);
  return { id };
}
