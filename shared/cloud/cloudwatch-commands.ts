import { DescribeAlarmsCommand } from "@aws-sdk/client-cloudwatch";
import type { CloudWatchAction } from "./cloudwatch-actions.ts";

export { CloudWatchClient as Client } from "@aws-sdk/client-cloudwatch";

export const COMMANDS = {
  DescribeAlarms: DescribeAlarmsCommand,
} satisfies Record<CloudWatchAction, unknown>;
