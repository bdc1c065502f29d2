import type { StoredEvent } from "../../../shared/engine/ports.ts";
import type { StackRecord } from "../../../shared/engine/state.ts";
import { link, resourceUrl, stackUrl, statusText, timeText, type View } from "./common.ts";

/** The link to `top` tells a client that nested stacks' events are included, so it need not fetch them itself. */
export function eventSummary(endpoint: string, event: StoredEvent, top?: StackRecord): View {
  const stack = stackUrl(endpoint, { name: event.stackName, id: event.stackId });
  const resource = resourceUrl(stack, event.resourceName);
  return {
    id: event.id,
    event_time: timeText(event.time),
    resource_name: event.resourceName,
    logical_resource_id: event.resourceName,
    physical_resource_id: event.physicalId ?? null,
    resource_status: statusText(event),
    resource_status_reason: event.reason,
    links: [
      link("self", `${resource}/events/${event.id}`),
      link("resource", resource),
      link("stack", stack),
      ...(top ? [link("root_stack", stackUrl(endpoint, top))] : []),
    ],
  };
}

export function eventDetail(endpoint: string, event: StoredEvent): View {
  return {
    ...eventSummary(endpoint, event),
    resource_type: event.resourceType,
    resource_properties: event.properties ?? {},
  };
}
