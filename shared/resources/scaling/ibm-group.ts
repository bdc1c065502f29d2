import type { Context, Member } from "../context.ts";
import { readEc2Properties } from "../ibm/ec2-properties.ts";
import { leaveOut } from "../ibm/extend.ts";
import { defineResource } from "../resource-type.ts";
import { type PropertiesOf, record, string } from "../schema.ts";
import { autoScalingGroup, groupOf, MEMBER_FIELDS, memberOf } from "./auto-scaling-group.ts";
import { BALANCERS, GRACE_PERIOD, HEALTH_CHECK_TYPE, SUBNETS, ZONES } from "./instance-groups.ts";
import { launchedMember } from "./launch-configuration.ts";
import { deployScaledGroup } from "./scaled-group.ts";

const EXTRAS = {
  // IBM requires it, but a blueprint that is only mapped to this type has none.
  availability_zones: { ...ZONES, required: false },
  launch_config: string("What its instances are made from, in place of resource.", { onChange: "update" }),
  health_check_type: HEALTH_CHECK_TYPE,
  health_check_grace_period: GRACE_PERIOD,
  load_balancers: BALANCERS,
  placement_group: string("A placement group.", {
    approximated: "It has no effect. Use resource, with a server group in the server's scheduler_hints.",
  }),
  vpc_zone_identifier: string(`${SUBNETS.description} Commas separate them.`),
  name: string("The name of its instances, with launch_config.", { onChange: "update" }),
};

const PROPERTIES = {
  ...autoScalingGroup.properties,
  resource: record("What each member is.", MEMBER_FIELDS, { onChange: "update" }),
  ...EXTRAS,
};

export const ibmAutoScalingGroup = defineResource({
  name: "IBM::EC2::AutoScalingGroup",
  description: "OS::Heat::AutoScalingGroup, whose members may come from a launch configuration.",
  properties: PROPERTIES,
  attributes: autoScalingGroup.attributes,
  hasDynamicAttribute: autoScalingGroup.hasDynamicAttribute,
  nestedAttribute: autoScalingGroup.nestedAttribute,
  deploy(context, given) {
    const { properties, tags } = readEc2Properties(context, EXTRAS, given);
    leaveOut(context, tags);
    return deployScaledGroup(context, groupOf(memberFor(context, properties), properties));
  },
});

function memberFor(context: Context, properties: PropertiesOf<typeof PROPERTIES>): Omit<Member, "name"> {
  const { resource, launch_config, availability_zones, vpc_zone_identifier, name } = properties;
  if (launch_config === undefined) {
    if (!resource) throw context.invalid("MissingProperty", "It needs resource or launch_config.");
    for (const [key, value] of Object.entries({ availability_zones: availability_zones[0], vpc_zone_identifier, name }))
      if (value !== undefined) context.warn("Approximated", `${key} has an effect only with launch_config.`, [key]);
    return memberOf(resource);
  }
  if (resource) context.warn("Approximated", "resource has no effect, since launch_config is given.", ["resource"]);
  return launchedMember(context, {
    launch: ["launch_config", launch_config],
    zones: ["availability_zones", availability_zones],
    subnets: ["vpc_zone_identifier", vpc_zone_identifier?.split(/\s*,\s*/) ?? []],
    extras: { Tags: name === undefined ? undefined : [{ Key: "Name", Value: name }] },
  });
}
