import type { ActionOf, ServiceTable } from "./grant.ts";

/** How the name of every alarm that an install's stacks make begins. */
export function alarmPrefix(install: string): string {
  return `hearth/${install}/`;
}

const OWN = [`alarm:${alarmPrefix("{install}")}*`];

export const CLOUDWATCH = {
  prefix: "cloudwatch",
  grants: [
    { actions: ["DescribeAlarms"], on: ["alarm:*"] },
    { actions: ["PutMetricAlarm", "TagResource", "DeleteAlarms"], on: OWN },
  ],
} as const satisfies ServiceTable;

export type CloudWatchAction = ActionOf<typeof CLOUDWATCH>;
