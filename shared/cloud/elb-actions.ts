import type { ActionOf, ServiceTable } from "./grant.ts";

const BALANCER = "loadbalancer/net/*";
const LISTENER = "listener/net/*";
const TARGET_GROUP = "targetgroup/*";
const CREATES = ["CreateListener", "CreateLoadBalancer", "CreateTargetGroup"] as const;

export const ELB = {
  prefix: "elasticloadbalancing",
  grants: [
    {
      actions: [
        "DescribeListeners",
        "DescribeLoadBalancers",
        "DescribeTargetGroupAttributes",
        "DescribeTargetGroups",
        "DescribeTargetHealth",
      ],
      on: ["*"],
    },
    { actions: ["CreateLoadBalancer", "CreateTargetGroup"], on: [BALANCER, TARGET_GROUP], tagged: "request" },
    // A create that carries tags needs this permission too.
    {
      actions: [],
      permissions: ["AddTags"],
      on: [BALANCER, LISTENER, TARGET_GROUP],
      when: { "elasticloadbalancing:CreateAction": CREATES },
    },
    {
      actions: [
        "AddTags",
        // IAM checks this one against the listener's balancer.
        "CreateListener",
        "DeleteListener",
        "DeleteLoadBalancer",
        "DeleteTargetGroup",
        "DeregisterTargets",
        "ModifyListener",
        "ModifyTargetGroup",
        "ModifyTargetGroupAttributes",
        "RegisterTargets",
        "SetSecurityGroups",
      ],
      on: [BALANCER, LISTENER, TARGET_GROUP],
      tagged: "resource",
    },
  ],
} as const satisfies ServiceTable;

export type ElbAction = ActionOf<typeof ELB>;
