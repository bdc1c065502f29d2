import { TemplateError } from "../../template/diagnostics.ts";
import { selectPath } from "../../template/path.ts";
import { known } from "../../template/unknown.ts";
import { EMPTY_MAP, type Value, type ValueList } from "../../template/value.ts";
import type { Member } from "../context.ts";
import { insideAttribute, memberAttribute, reachesInside } from "../heat/members.ts";
import { readProperties } from "../parse-properties.ts";
import { defineResource, type NestedStack } from "../resource-type.ts";
import { anything, integer, map, type PropertiesOf, record, string } from "../schema.ts";
import { ROLLING_FIELDS } from "./rolling.ts";
import { deployScaledGroup, type ScaledGroup } from "./scaled-group.ts";

const update = { onChange: "update" } as const;

export const MEMBER_FIELDS = {
  type: string("Its type.", { required: true }),
  properties: map("Its properties."),
  metadata: map("Its metadata."),
  description: string("What it is for."),
  update_policy: map("Its update policy."),
  deletion_policy: string("What becomes of it when it goes.", { allowed: ["Delete", "Retain", "Snapshot"] }),
  depends_on: anything("What it waits for.", { unsupported: "Put depends_on on the group itself." }),
};

const SIZING = {
  min_size: integer("The fewest members.", { required: true, min: 0, ...update }),
  max_size: integer("The most members.", { required: true, min: 0, ...update }),
  desired_capacity: integer("Its size after a create or update. By default min_size, then the size it has.", update),
  cooldown: integer("The seconds after any change for which it is not scaled.", update),
  rolling_updates: record("How members take a new definition. By default, one at a time.", ROLLING_FIELDS, update),
};

export const autoScalingGroup = defineResource({
  name: "OS::Heat::AutoScalingGroup",
  description: "Like resources in a nested stack, whose number a scaling policy can change.",
  properties: { resource: record("What each member is.", MEMBER_FIELDS, { required: true, ...update }), ...SIZING },
  attributes: {
    current_size: "How many members it has.",
    refs: "The members' ids, oldest first.",
    refs_map: "The members' ids, by name.",
    outputs: "One attribute of every member, by name.",
    outputs_list: "One attribute of every member, oldest first.",
  },
  hasDynamicAttribute: reachesInside,
  nestedAttribute,
  deploy: (context, { resource, ...sizing }) => deployScaledGroup(context, groupOf(memberOf(resource), sizing)),
});

export function memberOf(resource: PropertiesOf<typeof MEMBER_FIELDS>): Omit<Member, "name"> {
  return {
    type: known(resource.type),
    properties: resource.properties,
    metadata: resource.metadata,
    description: resource.description,
    updatePolicy: resource.update_policy,
    deletionPolicy: resource.deletion_policy,
    typeFrom: ["resource", "type"],
    propertiesFrom: ["resource", "properties"],
  };
}

export function groupOf(member: Omit<Member, "name">, sizing: PropertiesOf<typeof SIZING>): ScaledGroup {
  return {
    member,
    min: sizing.min_size,
    max: sizing.max_size,
    desired: sizing.desired_capacity,
    cooldownSeconds: sizing.cooldown,
    rolling: sizing.rolling_updates ?? readProperties(ROLLING_FIELDS, EMPTY_MAP),
    written: { min: "min_size", max: "max_size", desired: "desired_capacity" },
  };
}

function nestedAttribute(stack: NestedStack, name: string, path: ValueList): Value | undefined {
  const { members } = stack;
  if (name === "current_size") return BigInt(members.length);
  if (name === "refs") return selectPath(members.map(stack.reference), path) ?? null;
  if (name === "refs_map") return selectPath(new Map(members.map((one) => [one, stack.reference(one)])), path) ?? null;
  // These two are also asked for with no name after them, as part of all the group's attributes.
  if (name === "outputs" || name === "outputs_list") {
    if (path.length === 0) return null;
    const entries = members.map((one) => [one, memberAttribute(stack, one, path)] as const);
    return name === "outputs" ? new Map(entries) : entries.map(([, value]) => value);
  }
  if (!reachesInside(name)) return undefined;
  const [prefix, position = "", ...rest] = name.split(".");
  const member = /^\d+$/.test(position) ? members[Number(position)] : undefined;
  if (member !== undefined) return insideAttribute(stack, [prefix, member, ...rest].join("."), path);
  const message = `The group has no member at position "${position}". It has ${members.length}, counted from 0.`;
  throw new TemplateError("UnknownMember", message);
}
