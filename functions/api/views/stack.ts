import type { OutputRecord, StackRecord } from "../../../shared/engine/state.ts";
import type { Role } from "../../../shared/store/tokens.ts";
import { MASK, maskEntries } from "../../../shared/template/mask.ts";
import { toJsonText, toText } from "../../../shared/template/text.ts";
import { isList, isMap, type Value } from "../../../shared/template/value.ts";
import { type Found, isDeleted } from "../find-stack.ts";
import type { ProjectRequest } from "../request.ts";
import { link, stackUrl, statusText, timeText, type View } from "./common.ts";

export function stackSummary({ endpoint, project }: ProjectRequest, stack: StackRecord, tags: readonly string[]): View {
  return {
    id: stack.id,
    links: [link("self", stackUrl(endpoint, stack))],
    stack_name: stack.name,
    description: stack.description,
    stack_status: statusText(stack),
    stack_status_reason: stack.reason,
    creation_time: timeText(stack.createdAt),
    updated_time: timeText(stack.updatedAt),
    deletion_time: timeText(stack.deletedAt),
    stack_owner: null,
    parent: stack.parent?.stackId ?? null,
    stack_user_project_id: project,
    tags: tags.length > 0 ? tags : null,
  };
}

export function stackDetail(request: ProjectRequest, { state: { root }, stack }: Found, withOutputs: boolean): View {
  // A template's parameters include its dialect's pseudo parameters. A group has no template, and shows HOT's.
  const pseudo = { "OS::stack_id": stack.id, "OS::stack_name": stack.name, "OS::project_id": root.project };
  const parameters = new Map<string, Value>([
    ...(stack.parameters.has("AWS::StackId") ? [] : Object.entries(pseudo)),
    ...maskEntries(stack.parameters, stack.secretParameters),
  ]);
  return {
    ...stackSummary(request, stack, stack.parent ? [] : root.tags),
    parameters: new Map(Array.from(parameters, ([name, value]) => [name, parameterText(value)])),
    outputs: withOutputs && !isDeleted(stack) ? stack.outputs.map((one) => outputDetail(one, request.role)) : undefined,
    template_description: stack.description,
    disable_rollback: !root.rollsBack,
    timeout_mins: root.timeoutMinutes ?? null,
    capabilities: [],
    notification_topics: [],
  };
}

export function outputSummary({ name, description }: OutputRecord): View {
  return { output_key: name, description: description ?? "No description given" };
}

export function outputDetail(output: OutputRecord, role: Role): View {
  const value = output.secret && role === "reader" ? MASK : output.value;
  return { ...outputSummary(output), output_value: value, output_error: output.error };
}

/** Heat shows every parameter as text: a comma-delimited list with its commas, and JSON as JSON. */
function parameterText(value: Value): string {
  if (isList(value) && value.every((item) => typeof item === "string")) return value.join(",");
  return isList(value) || isMap(value) ? toJsonText(value) : toText(value);
}
