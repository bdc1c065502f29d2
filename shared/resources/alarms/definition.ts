import type { ComparisonOperator, MetricDataQuery } from "@aws-sdk/client-cloudwatch";

/** What CloudWatch is to watch: CPUUtilization, over some instances. */
export interface Watch {
  /** Each one's percentage is multiplied by its weight. */
  readonly instances: readonly { readonly id: string; readonly weight: number }[];
  readonly statistic: "Average" | "Maximum" | "Minimum";
  readonly operator: ComparisonOperator;
  readonly threshold: number;
  /** Seconds. */
  readonly period: number;
  readonly periods: number;
}

/** An alarm takes no more metrics. A query by tag would need a setting of the whole account, and hours to catch up. */
export const MOST_INSTANCES = 10;

/** An alarm must have a metric. This one has no data, like an empty group. */
const NOBODY = { id: "none", weight: 1 };

export function queriesFor({ instances, statistic, period }: Watch): MetricDataQuery[] {
  const watched = instances.length > 0 ? instances : [NOBODY];
  const terms = watched.map(({ weight }, index) => (weight === 1 ? `m${index}` : `m${index} * ${weight}`)).join(", ");
  const Expression = {
    // AVG would count an instance that has yet to report as idle, and so undo each step of scaling out.
    Average: `SUM([${terms}]) / DATAPOINT_COUNT(METRICS())`,
    Maximum: `MAX([${terms}])`,
    Minimum: `MIN([${terms}])`,
  }[statistic];
  const metrics = watched.map(({ id }, index) => ({
    Id: `m${index}`,
    ReturnData: false,
    MetricStat: {
      Metric: { Namespace: "AWS/EC2", MetricName: "CPUUtilization", Dimensions: [{ Name: "InstanceId", Value: id }] },
      Period: period,
      Stat: statistic,
    },
  }));
  return [{ Id: "cpu", ReturnData: true, Expression }, ...metrics];
}

const STACK_LINE = /(?:^|\n)Hearth stack: ([0-9a-f-]{36})$/;
const LONGEST_DESCRIPTION = 900;

/** The last line leads from an event back to the stack. A name could not, since another stack may adopt the alarm. */
export function describedAs(description: string, rootId: string): string {
  const kept = description.slice(0, LONGEST_DESCRIPTION).replace(/[\ud800-\udbff]$/, "");
  return `${kept}\n\nHearth stack: ${rootId}`.trimStart();
}

export function stackIn(description: string | undefined): string | undefined {
  return STACK_LINE.exec(description ?? "")?.[1];
}
