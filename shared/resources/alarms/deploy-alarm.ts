import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import type { Deployed } from "../resource-type.ts";
import type { PropertiesOf } from "../schema.ts";
import { alarmPart } from "./alarm-part.ts";
import { MOST_INSTANCES, type Watch } from "./definition.ts";
import { type Measure, type Rule, readRule } from "./rule.ts";
import type { ALARM_PROPERTIES } from "./schema.ts";
import { type Condition, select } from "./selection.ts";
import { vcpusLookup } from "./vcpus.ts";

type Properties = PropertiesOf<typeof ALARM_PROPERTIES>;
type ActionList = Extract<keyof Properties, `${string}_actions`>;

const SIGNAL_URL = /^(?:trust\+)?https?:\/\/.+\/guest\/([^/]+)\/signal$/;

/** `conditions` is asked last, since a query that is not known yet ends the rehearsal of the alarm. */
export async function deployAlarm(
  context: Context,
  properties: Properties,
  measure: Measure,
  conditions: () => readonly Condition[],
): Promise<Deployed> {
  const tokens = (name: Exclude<ActionList, "repeat_actions">): string[] => {
    const found = properties[name].flatMap((url, index) => tokenIn(context, url, [name, index]) ?? []);
    return properties.enabled ? found : [];
  };
  const signals = {
    ALARM: tokens("alarm_actions"),
    OK: tokens("ok_actions"),
    INSUFFICIENT_DATA: tokens("insufficient_data_actions"),
  };
  const { perVcpu, ...rule } = readRule(context, properties, measure);
  const { id } = context.ensure(alarmPart, "alarm", {
    ...rule,
    instances: await instancesOf(context, conditions(), perVcpu),
    description: properties.description || `${context.stackName} ${context.path.join("/")}`,
    signals,
    repeats: properties.repeat_actions,
    severity: properties.severity,
  });
  return { id };
}

function tokenIn(context: Context, url: string, path: readonly [string, number]): string | undefined {
  const token = isUnknown(url) ? url : SIGNAL_URL.exec(url)?.[1];
  if (token) return token;
  if (!url.startsWith("log:")) {
    const message = `An entry of ${path[0]} is not a policy's alarm_url or signal_url, and an alarm calls nothing else. Route its EventBridge event there instead.`;
    throw context.unsupported(message, path);
  }
  context.warn("Approximated", `log:// in ${path[0]} does nothing. CloudWatch keeps the alarm's history.`, path);
  return undefined;
}

async function instancesOf(
  context: Context,
  conditions: readonly Condition[],
  perVcpu: Rule["perVcpu"],
): Promise<Watch["instances"]> {
  const servers = select(context, conditions);
  if (servers.length > MOST_INSTANCES) {
    const message = `It selects ${servers.length} servers, and a CloudWatch alarm takes ${MOST_INSTANCES}, so it watches the oldest ${MOST_INSTANCES}.`;
    context.warn("Approximated", message);
  }
  return context.each(servers.slice(0, MOST_INSTANCES), async ({ id, instanceType = id }) => ({
    id,
    weight: perVcpu ? await context.lookup(vcpusLookup, instanceType) : 1,
  }));
}
