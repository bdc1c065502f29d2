import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";
import { alarmPart } from "./alarm-part.ts";
import { aggregationAlarm, resourceAlarm } from "./gnocchi-alarms.ts";
import { ibmAlarm, thresholdAlarm } from "./threshold-alarm.ts";

export const ALARM_TYPES: readonly ResourceType[] = [thresholdAlarm, aggregationAlarm, resourceAlarm, ibmAlarm];
export const ALARM_PARTS: readonly PartKind[] = [alarmPart];
