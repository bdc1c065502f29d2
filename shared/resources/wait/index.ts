import type { ResourceType } from "../resource-type.ts";
import { cfnCondition, heatCondition, swiftSignal } from "./conditions.ts";
import { HANDLES } from "./handles.ts";

export const WAIT_TYPES: readonly ResourceType[] = [...HANDLES, heatCondition, cfnCondition, swiftSignal];
