import {
  DeleteAlarmsCommand,
  DescribeAlarmsCommand,
  PutMetricAlarmCommand,
  TagResourceCommand,
} from "@aws-sdk/client-cloudwatch";
import type { CloudWatchAction } from "./cloudwatch-actions.ts";

export { CloudWatchClient as Client } from "@aws-sdk/client-cloudwatch";

export const COMMANDS = {
  DeleteAlarms: DeleteAlarmsCommand,
  DescribeAlarms: DescribeAlarmsCommand,
  PutMetricAlarm: PutMetricAlarmCommand,
  TagResource: TagResourceCommand,
} satisfies Record<CloudWatchAction, unknown>;
