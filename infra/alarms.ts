import { Aws, Duration } from "aws-cdk-lib";
import { Rule, type RuleProps, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { alarmPrefix } from "../shared/cloud/cloudwatch-actions.ts";
import { ALARM_POLL_MS } from "../shared/resources/alarms/timing.ts";
import { arn } from "./cloud-policy.ts";

/** An event that is older tells of a load that has passed. */
const maxEventAge = Duration.minutes(5);

/** The way from the install's CloudWatch alarms to the Lambda that triggers their policies. */
export class Alarms extends Construct {
  constructor(scope: Construct, id: string, install: string, handler: Lambda) {
    super(scope, id);
    const { deadLetterQueue } = handler;
    const rules: Record<string, RuleProps> = {
      OnStateChange: {
        eventPattern: {
          source: ["aws.cloudwatch"],
          detailType: ["CloudWatch Alarm State Change"],
          detail: { alarmName: [{ prefix: alarmPrefix(install) }] },
        },
      },
      Timer: { schedule: Schedule.rate(Duration.millis(ALARM_POLL_MS)) },
    };
    for (const [name, rule] of Object.entries(rules)) {
      new Rule(this, name, { ...rule, targets: [new LambdaFunction(handler, { maxEventAge, deadLetterQueue })] });
    }
    handler.configureAsyncInvoke({ maxEventAge });
    const resources = [arn("cloudwatch", Aws.ACCOUNT_ID, "alarm:*")];
    handler.addToRolePolicy(new PolicyStatement({ actions: ["cloudwatch:DescribeAlarms"], resources }));
  }
}
