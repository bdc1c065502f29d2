import type { ActionOf, ServiceTable } from "./grant.ts";

export const CLOUDWATCH = {
  prefix: "cloudwatch",
  grants: [{ actions: ["DescribeAlarms"], on: ["alarm:*"] }],
} as const satisfies ServiceTable;

export type CloudWatchAction = ActionOf<typeof CLOUDWATCH>;
