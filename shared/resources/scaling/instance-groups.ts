import { toText } from "../../template/text.ts";
import { holdsUnknown, known, UNKNOWN } from "../../template/unknown.ts";
import type { Value } from "../../template/value.ts";
import { PAIR } from "../aws/common.ts";
import type { Context } from "../context.ts";
import { readUpdatePolicy } from "../heat/members.ts";
import { defineResource, type NestedStack } from "../resource-type.ts";
import { integer, list, type PropertiesOf, record, string } from "../schema.ts";
import { InstanceId, launchedMember } from "./launch-configuration.ts";
import type { Rolling } from "./rolling.ts";
import { deployScaledGroup } from "./scaled-group.ts";

// Groups of instances, in CloudFormation's vocabulary.

const update = { onChange: "update" } as const;
const NO_HEALTH_CHECK = { approximated: "Hearth does not watch the members' health, so this has no effect." };
const DURATION = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/;

export const HEALTH_CHECK_TYPE = string("What tells whether a member is well.", {
  allowed: ["EC2", "ELB"],
  ...NO_HEALTH_CHECK,
});
export const GRACE_PERIOD = integer("The seconds before a new member's health counts.", NO_HEALTH_CHECK);
export const ZONES = list("Its members' zone. Several mean the stack's.", string("A zone."), { required: true });
export const SUBNETS = list("Its members' subnet. Only the first is used.", string("A subnet."));
export const BALANCERS = list("Classic load balancers to join.", string("A load balancer."), {
  unsupported: "Use OS::Heat::AutoScalingGroup, with an OS::Octavia::PoolMember in each member's template.",
});

const COMMON = {
  AvailabilityZones: ZONES,
  LaunchConfigurationName: string("What its instances are made from.", { required: true, ...update }),
  LoadBalancerNames: BALANCERS,
  Tags: list("Its instances' tags.", PAIR),
};

const ROLLING_FIELDS = {
  MinInstancesInService: integer("How many instances must be outside the batch.", { default: 0, min: 0 }),
  MaxBatchSize: integer("How many instances change at once.", { default: 1, min: 1 }),
  PauseTime: string("The wait between batches, such as PT1M30S.", { default: "PT0S" }),
};
const ROLLING = record("Updates the instances in batches.", ROLLING_FIELDS);
const CFN_POLICY = { AutoScalingRollingUpdate: ROLLING };
const HEAT_POLICY = { RollingUpdate: ROLLING };
const attributes = { InstanceList: "The instances' addresses, with commas between them." };

export const cfnAutoScalingGroup = defineResource({
  name: "AWS::AutoScaling::AutoScalingGroup",
  description: "Instances in a nested stack, whose number a scaling policy can change.",
  properties: {
    ...COMMON,
    MinSize: integer("The fewest instances.", { required: true, min: 0, ...update }),
    MaxSize: integer("The most instances.", { required: true, min: 0, ...update }),
    DesiredCapacity: integer("Its size after a create or update. By default MinSize, then the size it has.", update),
    Cooldown: integer("The seconds after any change for which it is not scaled.", update),
    VPCZoneIdentifier: SUBNETS,
    HealthCheckType: HEALTH_CHECK_TYPE,
    HealthCheckGracePeriod: GRACE_PERIOD,
    InstanceId,
  },
  attributes,
  updatePolicy: CFN_POLICY,
  nestedAttribute,
  deploy: (context, properties) =>
    deployScaledGroup(context, {
      member: instanceOf(context, properties, properties.VPCZoneIdentifier),
      min: properties.MinSize,
      max: properties.MaxSize,
      desired: properties.DesiredCapacity,
      cooldownSeconds: properties.Cooldown,
      rolling: rollingOf(context, readUpdatePolicy(context, CFN_POLICY).AutoScalingRollingUpdate),
      written: { min: "MinSize", max: "MaxSize", desired: "DesiredCapacity" },
    }),
});

export const instanceGroup = defineResource({
  name: "OS::Heat::InstanceGroup",
  description: "A fixed number of instances in a nested stack, made from a launch configuration.",
  properties: { ...COMMON, Size: integer("How many instances there are.", { required: true, min: 0, ...update }) },
  attributes,
  updatePolicy: HEAT_POLICY,
  nestedAttribute,
  deploy: (context, properties) =>
    deployScaledGroup(context, {
      member: instanceOf(context, properties, []),
      min: properties.Size,
      max: properties.Size,
      desired: properties.Size,
      cooldownSeconds: undefined,
      rolling: rollingOf(context, readUpdatePolicy(context, HEAT_POLICY).RollingUpdate),
      written: { min: "Size", max: "Size", desired: "Size" },
    }),
});

function instanceOf(
  context: Context,
  { LaunchConfigurationName, AvailabilityZones, Tags }: PropertiesOf<typeof COMMON>,
  subnets: readonly string[],
): ReturnType<typeof launchedMember> {
  return launchedMember(context, {
    launch: ["LaunchConfigurationName", LaunchConfigurationName],
    zones: ["AvailabilityZones", AvailabilityZones],
    subnets: ["VPCZoneIdentifier", subnets],
    extras: { Tags: Tags.length > 0 ? Tags : undefined },
  });
}

function rollingOf(context: Context, policy: PropertiesOf<typeof ROLLING_FIELDS> | undefined): Rolling | undefined {
  if (!policy) return undefined;
  const [match, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(known(policy.PauseTime)) ?? [];
  if (!match) throw context.invalid("InvalidProperty", "PauseTime must be a duration, such as PT1M30S.");
  return {
    min_in_service: policy.MinInstancesInService,
    max_batch_size: policy.MaxBatchSize,
    pause_time: Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds),
  };
}

function nestedAttribute(stack: NestedStack, name: string): Value | undefined {
  if (name !== "InstanceList") return undefined;
  const addresses = stack.members.map((member) => stack.attribute(member, "PublicIp", []));
  return holdsUnknown(addresses) ? UNKNOWN : addresses.map(toText).join(",") || null;
}
