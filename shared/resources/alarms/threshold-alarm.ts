import type { Context } from "../context.ts";
import { extend, leaveOut } from "../ibm/extend.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { integer, list, map, type PropertiesOf, record, string } from "../schema.ts";
import { deployAlarm } from "./deploy-alarm.ts";
import { ALARM_PROPERTIES, OPERATORS, UPDATE } from "./schema.ts";
import { ceilometerConditions } from "./selection.ts";

const PROPERTIES = {
  meter_name: string("What to watch: cpu_util.", { required: true }),
  statistic: string("avg, max or min.", { ...UPDATE, default: "avg", allowed: ["count", "avg", "sum", "min", "max"] }),
  period: integer("The seconds in a period, rounded up to a multiple of 300.", { ...UPDATE, default: 60, min: 1 }),
  matching_metadata: map("Selects the stack's servers that have these entries of metering metadata.", UPDATE),
  query: list(
    "Further conditions on the servers.",
    record("A condition.", {
      field: string("resource_id, or metadata.user_metadata.<key>."),
      op: string("eq.", { allowed: OPERATORS }),
      value: string("What the field must be."),
      type: string("The type of the value.", {
        default: "string",
        allowed: ["integer", "float", "string", "boolean", "datetime"],
        approximated: "Values are compared as text.",
      }),
    }),
    UPDATE,
  ),
  ...ALARM_PROPERTIES,
};

function deploy(context: Context, properties: PropertiesOf<typeof PROPERTIES>): Promise<Deployed> {
  const measure = {
    metric: { property: "meter_name", value: properties.meter_name },
    statistic: { property: "statistic", value: properties.statistic },
    seconds: { property: "period", value: properties.period },
  };
  return deployAlarm(context, properties, measure, () =>
    ceilometerConditions(context, properties.matching_metadata, properties.query),
  );
}

export const thresholdAlarm = defineResource({
  name: "OS::Aodh::Alarm",
  description: "A CloudWatch alarm on servers' CPU use, which triggers scaling policies.",
  properties: PROPERTIES,
  attributes: {},
  deploy,
});

export const ibmAlarm = extend(thresholdAlarm, {
  name: "IBM::EC2::Alarm",
  description: "OS::Aodh::Alarm, with a name.",
  extras: { name: string("It begins the alarm's description, since Hearth names the alarm.", UPDATE) },
  deploy(context, properties, tags) {
    leaveOut(context, tags);
    const description = [properties.name, properties.description].filter(Boolean).join(": ");
    return deploy(context, { ...properties, description });
  },
});
