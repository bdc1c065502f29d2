import type { ResourceType } from "../resource-type.ts";
import { autoScalingGroup } from "./auto-scaling-group.ts";
import { ibmAutoScalingGroup } from "./ibm-group.ts";
import { cfnAutoScalingGroup, instanceGroup } from "./instance-groups.ts";
import { ibmLaunchConfiguration, launchConfiguration } from "./launch-configuration.ts";
import { cfnScalingPolicy, ibmScalingPolicy, scalingPolicy } from "./scaling-policy.ts";

export const SCALING_TYPES: readonly ResourceType[] = [
  autoScalingGroup,
  cfnAutoScalingGroup,
  cfnScalingPolicy,
  ibmAutoScalingGroup,
  ibmLaunchConfiguration,
  ibmScalingPolicy,
  instanceGroup,
  launchConfiguration,
  scalingPolicy,
];
