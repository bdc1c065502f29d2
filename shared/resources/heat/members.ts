import { LIMITS } from "../../limits.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import { selectPath } from "../../template/path.ts";
import { toJsonText } from "../../template/text.ts";
import type { Value, ValueList, ValueMap } from "../../template/value.ts";
import type { Context, PropertyPath } from "../context.ts";
import { checkProperties, readProperties } from "../parse-properties.ts";
import type { NestedStack } from "../resource-type.ts";
import type { Fields, PropertiesOf } from "../schema.ts";

const INSIDE = "resource.";

export function reachesInside(attribute: string): boolean {
  return attribute.startsWith(INSIDE);
}

/** `resource.NAME` is a member's id, and `resource.NAME.ATTRIBUTE` or a further step one of its attributes. */
export function insideAttribute(stack: NestedStack, attribute: string, path: ValueList): Value {
  const [member = "", ...dotted] = attribute.slice(INSIDE.length).split(".");
  const steps = dotted.length > 0 ? [dotted.join("."), ...path] : path;
  return steps.length > 0 ? memberAttribute(stack, member, steps) : stack.reference(member);
}

/** The attributes that groups and chains have alike. Any name that is not special is asked of every member. */
export function collectiveAttribute(stack: NestedStack, name: string, path: ValueList): Value {
  const { members } = stack;
  if (reachesInside(name)) return insideAttribute(stack, name, path);
  if (name === "refs") return selectPath(members.map(stack.reference), path) ?? null;
  if (name === "attributes") return new Map(members.map((member) => [member, memberAttribute(stack, member, path)]));
  return members.map((member) => stack.attribute(member, name, path));
}

export function memberAttribute(stack: NestedStack, member: string, [name, ...path]: ValueList): Value {
  if (typeof name === "string") return stack.attribute(member, name, path);
  throw new TemplateError(
    "InvalidArgument",
    "Name one of the members' attributes next, as in [group, attributes, name].",
  );
}

/** Its faults were reported when the resource had its turn. */
export function readUpdatePolicy<Schema extends Fields>(context: Context, fields: Schema): PropertiesOf<Schema> {
  return readProperties(fields, checkProperties(fields, context.group.updatePolicy, []));
}

export function requireAffordable(context: Context, count: number, properties: ValueMap, at: PropertyPath): void {
  if (count * toJsonText(properties).length <= LIMITS.groupCharacters) return;
  const message = `Its members' properties come to more than the limit of ${LIMITS.groupCharacters} characters.`;
  throw context.invalid("LimitExceeded", message, at);
}
