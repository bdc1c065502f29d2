import { anything, boolean, integer, list, number, type Property, string } from "../schema.ts";

export const UPDATE = { onChange: "update" } as const;
export const OPERATORS = ["le", "ge", "eq", "lt", "gt", "ne"] as const;

function actions(state: string): Property<readonly string[]> {
  return list(`The policies to trigger when ${state}.`, string("A policy's alarm_url or signal_url."), UPDATE);
}

function queues(): Property<readonly string[]> {
  const unsupported = "Hearth has no Zaqar queues. Route the alarm's EventBridge event to a queue instead.";
  return list("Queues to post to.", string("A queue."), { ...UPDATE, unsupported });
}

/** What every type of alarm takes. */
export const ALARM_PROPERTIES = {
  description: string("The CloudWatch alarm's description.", UPDATE),
  enabled: boolean("Whether it triggers anything.", { ...UPDATE, default: true }),
  threshold: number("What the statistic is compared with.", { ...UPDATE, required: true }),
  comparison_operator: string("How they are compared. CloudWatch has no eq or ne.", { ...UPDATE, allowed: OPERATORS }),
  evaluation_periods: integer("In how many periods in a row that must hold.", { ...UPDATE, default: 1, min: 1 }),
  alarm_actions: actions("the threshold is crossed"),
  ok_actions: actions("it is not"),
  insufficient_data_actions: actions("there is no data"),
  repeat_actions: boolean("Whether to trigger them again in each period.", { ...UPDATE, default: true }),
  severity: string("Passed on in each signal.", {
    ...UPDATE,
    default: "low",
    allowed: ["low", "moderate", "critical"],
  }),
  alarm_queues: queues(),
  ok_queues: queues(),
  insufficient_data_queues: queues(),
  time_constraints: list("The times at which it is evaluated.", anything("A span of time."), {
    unsupported: "A CloudWatch alarm is evaluated at all times. Leave this out, or switch enabled by an update.",
  }),
};
