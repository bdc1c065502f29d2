import { defineResource } from "../resource-type.ts";
import { integer, type PropertiesOf, string } from "../schema.ts";
import { deployAlarm } from "./deploy-alarm.ts";
import type { Measure } from "./rule.ts";
import { ALARM_PROPERTIES, UPDATE } from "./schema.ts";
import { gnocchiConditions, requireInstances } from "./selection.ts";

const REQUIRED = { ...UPDATE, required: true } as const;

const PROPERTIES = {
  metric: string("What to watch: cpu_util in percent, or cpu in nanoseconds.", REQUIRED),
  resource_type: string("instance.", REQUIRED),
  aggregation_method: string("mean, max or min; for cpu, with rate: before it.", { ...UPDATE, default: "mean" }),
  granularity: integer("The seconds in a period, rounded up to a multiple of 300.", { ...UPDATE, default: 60, min: 1 }),
  ...ALARM_PROPERTIES,
};

function measureOf({ metric, aggregation_method, granularity }: PropertiesOf<typeof PROPERTIES>): Measure {
  return {
    metric: { property: "metric", value: metric },
    statistic: { property: "aggregation_method", value: aggregation_method },
    seconds: { property: "granularity", value: granularity },
  };
}

export const aggregationAlarm = defineResource({
  name: "OS::Aodh::GnocchiAggregationByResourcesAlarm",
  description: "A CloudWatch alarm on a group's CPU use, which triggers scaling policies.",
  properties: {
    query: string('Selects the stack\'s servers by metering.server_group: {"=": {"server_group": "…"}}.', REQUIRED),
    ...PROPERTIES,
  },
  attributes: {},
  deploy(context, properties) {
    requireInstances(context, properties.resource_type);
    return deployAlarm(context, properties, measureOf(properties), () => gnocchiConditions(context, properties.query));
  },
});

export const resourceAlarm = defineResource({
  name: "OS::Aodh::GnocchiResourcesAlarm",
  description: "A CloudWatch alarm on one instance's CPU use, which triggers scaling policies.",
  properties: { resource_id: string("The instance's id.", REQUIRED), ...PROPERTIES },
  attributes: {},
  deploy(context, properties) {
    requireInstances(context, properties.resource_type);
    return deployAlarm(context, properties, measureOf(properties), () => [{ value: properties.resource_id }]);
  },
});
