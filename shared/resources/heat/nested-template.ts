import type { ParameterDefinition, ParameterType, Template } from "../../template/blueprint.ts";
import { selectPath } from "../../template/path.ts";
import { toText } from "../../template/text.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { EMPTY_MAP, isList, isMap, kindOf, type Value, type ValueList } from "../../template/value.ts";
import type { CompleteStack, Context } from "../context.ts";
import { convertTo } from "../parse-properties.ts";
import type { Deployed, ResourceType } from "../resource-type.ts";
import { anything, type Property } from "../schema.ts";
import { insideAttribute, reachesInside } from "./members.ts";

const ID_OUTPUT = "OS::stack_id";

/** What all nested templates have in common, which is enough to read one that is stored. */
export const anyNestedTemplate: ResourceType = {
  // One name for all, since pointing a resource at another template updates it in place.
  name: "nested template",
  description: "",
  properties: {},
  attributes: {},
  hasDynamicAttribute: () => true,
  deploy: () => Promise.reject(new Error("A nested template cannot be deployed without its text.")),
  nestedAttribute: (stack, name, path) =>
    reachesInside(name) ? insideAttribute(stack, name, path) : (selectPath(stack.output(name), path) ?? null),
};

const types = new WeakMap<Template, ResourceType>();

/** A template as a resource type: its parameters are the properties, and its outputs the attributes. */
export function templateAsType(template: Template): ResourceType {
  const type = types.get(template) ?? {
    ...anyNestedTemplate,
    description: template.description,
    properties: Object.fromEntries([...template.parameters].map(([name, parameter]) => [name, asProperty(parameter)])),
    attributes: Object.fromEntries(template.outputNames.map((name) => [name, ""])),
    hasDynamicAttribute: reachesInside,
    deploy: (context, properties) => deploy(context, template, properties as Record<string, Value | undefined>),
  };
  types.set(template, type);
  return type;
}

function asProperty({ description, default: fallback, hidden }: ParameterDefinition): Property {
  return anything(description, { required: fallback === undefined, secret: hidden, onChange: "update" });
}

async function deploy(
  context: Context,
  template: Template,
  properties: Readonly<Record<string, Value | undefined>>,
): Promise<Deployed> {
  const parameters = new Map<string, Value>();
  for (const { name, type } of template.parameters.values()) {
    const given = properties[name];
    if (given === undefined) continue;
    const { empty, wanted, pass } = PASSING[type];
    const value = given === null ? empty : isUnknown(given) ? given : pass(given);
    if (value === undefined)
      throw context.invalid("WrongType", `Property "${name}" must be ${wanted}, not ${describe(given)}.`, [name]);
    parameters.set(name, value);
  }
  const stack = await context.nest({ template, parameters });
  const { id, outputs } = stack;
  const chosen = outputs.find((output) => output.name === ID_OUTPUT && !output.error);
  if (chosen) return { id, reference: chosen.value, secretReference: chosen.secret };
  return { id, reference: stackArn(context, stack) };
}

export function stackArn({ project }: Context, { id, name }: CompleteStack): string {
  return `arn:openstack:heat::${project}:stacks/${encodeURIComponent(name)}/${id}`;
}

/** How a property reaches a parameter. An explicit null gives the empty value, not the default. */
const PASSING: Readonly<
  Record<ParameterType, { empty: Value; wanted: string; pass(value: Value): Value | undefined }>
> = {
  string: { empty: "", wanted: "a string", pass: (value) => convertTo("string", value) },
  number: {
    empty: 0n,
    wanted: "a number",
    pass: (value) => (typeof value === "boolean" ? value : convertTo("number", value)),
  },
  boolean: { empty: false, wanted: "true or false", pass: (value) => convertTo("boolean", value) },
  list: {
    empty: [],
    wanted: "a list of strings",
    pass: (value) => (isList(value) ? rejoin(value) : typeof value === "string" ? value : undefined),
  },
  json: {
    empty: EMPTY_MAP,
    wanted: "a map, a list or JSON text",
    pass: (value) => (typeof value === "string" || typeof value === "object" ? value : undefined),
  },
};

/** Heat passes a list as text with commas, so an item that holds one is split. Maps become CloudFormation's members. */
function rejoin(items: ValueList): Value | undefined {
  if (isMap(items[0])) {
    if (holdsUnknown(items)) return UNKNOWN;
    if (!items.every(isMap)) return undefined;
    return items
      .flatMap((item, i) => [...item].map(([key, value]) => `.member.${i}.${key}=${toText(value)}`))
      .join(",");
  }
  const texts = items.map((item) => item ?? "");
  if (!texts.every((text) => typeof text === "string")) return undefined;
  return texts.some(isUnknown) ? texts.flatMap((text) => (isUnknown(text) ? text : text.split(","))) : texts.join(",");
}

function describe(value: Value): string {
  const odd = isList(value) ? value.find((item) => item !== null && typeof item !== "string") : undefined;
  return odd === undefined ? kindOf(value) : `a list that holds ${kindOf(odd)}`;
}
