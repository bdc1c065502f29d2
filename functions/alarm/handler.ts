import * as z from "zod";
import { hearAlarm, pollAlarms } from "../../shared/engine/alarms.ts";
import type { Ports } from "../../shared/engine/ports.ts";
import { ALARM_POLL_MS } from "../../shared/resources/alarms/timing.ts";
import { type Task, task } from "../task.ts";

const eventSchema = z.discriminatedUnion("detail-type", [
  z.object({
    "detail-type": z.literal("CloudWatch Alarm State Change"),
    detail: z.object({
      alarmName: z.string(),
      state: z.object({ value: z.enum(["ALARM", "OK", "INSUFFICIENT_DATA"]) }),
      configuration: z.object({ description: z.string().optional() }),
    }),
  }),
  z.object({ "detail-type": z.literal("Scheduled Event"), time: z.iso.datetime().transform(Date.parse) }),
]);

/** Takes EventBridge's events: an alarm's change of state, or the timer that repeats the states that last. */
export function createAlarmHandler(ports: Ports): Task<unknown, void> {
  return task("Alarm", ports.log, (input) => {
    const event = eventSchema.parse(input);
    if (event["detail-type"] === "Scheduled Event") {
      // The timer is not exact, and spans must neither overlap nor leave gaps.
      const to = event.time - (event.time % ALARM_POLL_MS);
      return pollAlarms(ports, { from: to - ALARM_POLL_MS, to });
    }
    const { alarmName: name, state, configuration } = event.detail;
    return hearAlarm(ports, { name, description: configuration.description, state: state.value, isRepeat: false });
  });
}
