import { INSTANCE_IDS, INSTANCE_PROPERTIES, INSTANCES, NODE_TYPE } from "../../resources/cloudify/node-schema.ts";
import type { Blueprint, OutputDefinition, ResourceDefinition } from "../../template/blueprint.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import { type Expression, literal, type Scope } from "../../template/expression.ts";
import { holdsLate, makeLateCalls } from "../../template/late.ts";
import { selectPath } from "../../template/path.ts";
import { toText } from "../../template/text.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import { isList, type Value, type ValueList } from "../../template/value.ts";
import { callOf, mapOf, recordOf } from "../tosca/build.ts";
import { PURE_FUNCTIONS } from "./pure-functions.ts";

// A late call is `lateCall(name, items)`: the function's own name, and its arguments as a list even if there is one.
export { holdsLate, lateCall, refuseLate } from "../../template/late.ts";
export { SELECT } from "../tosca/pure-functions.ts";
export { PURE_FUNCTIONS };

/** The functions that ask about something other than the blueprint's nodes. */
export const OUTSIDE_FUNCTIONS: ReadonlySet<string> = new Set([
  "get_secret",
  "get_sys",
  "get_label",
  "get_capability",
  "get_environment_capability",
  "get_group_capability",
  "get_consumers",
]);

/** A secret may not be recognisable in what these make of it. */
const REWRITING: ReadonlySet<string> = new Set(["string_lower", "string_upper", "string_replace", "string_split"]);

/** The node that is added to work out the outputs that ask outside the blueprint. */
const OUTPUTS_NODE = "(outputs)";

export interface InstanceView {
  readonly id: string;
  attribute(name: string): Value;
}

/** What only a running deployment knows. */
export interface LateView {
  /** The instance that get_attribute means by a name. */
  instance(node: string): InstanceView | undefined;
  /** Undefined if they are not known yet. */
  instances(node: string): readonly InstanceView[] | undefined;
  outside(name: string, items: ValueList): Value;
  /** Told what a string function has made of a text. */
  rewrote?(text: Value, result: Value): void;
}

export function evaluateLate(value: Value, view: LateView): Value {
  return makeLateCalls(value, (name, items) => {
    const pure = PURE_FUNCTIONS.get(name);
    if (pure) {
      const result = pure(items);
      if (REWRITING.has(name)) view.rewrote?.(items[0] ?? null, result);
      return result;
    }
    if (OUTSIDE_FUNCTIONS.has(name)) return view.outside(name, items);
    const [node = null, ...path] = items;
    if (name === "get_attribute") return attributeAt(view.instance(toText(node)), path);
    const instances = view.instances(toText(node));
    if (!instances) return UNKNOWN;
    if (name === "get_attributes_list") return instances.map((one) => attributeAt(one, path));
    // Each further argument of get_attributes_dict is a name, or a path that goes by its steps joined with dots.
    const paths = path.map((entry) => (isList(entry) ? entry : [entry]));
    const describe = (one: InstanceView): Value =>
      new Map(paths.map((steps) => [steps.map(toText).join("."), attributeAt(one, steps)]));
    return new Map(instances.map((one) => [one.id, describe(one)]));
  });
}

function attributeAt(instance: InstanceView | undefined, [name = null, ...path]: ValueList): Value {
  return instance ? (selectPath(instance.attribute(toText(name)), path) ?? null) : null;
}

export function ambiguous(node: string, count: number): TemplateError {
  return new TemplateError(
    "AmbiguousInstance",
    `"${node}" has ${count} instances, and no relationship or scaling group picks one. Use get_attributes_list.`,
  );
}

/** Takes outputs and capabilities whose values may hold late calls, and gives ones that the engine can evaluate. */
export function withLateOutputs(
  nodes: ReadonlyMap<string, ResourceDefinition>,
  written: readonly OutputDefinition[],
): Pick<Blueprint, "resources" | "outputs"> {
  const asking = new Set(written.filter(({ value }) => asksOutside(value)));
  const outputs = written.map((output) => {
    const { name, at, value } = output;
    if (value.kind === "literal" && !holdsLate(value.value)) return output;
    const call = asking.has(output)
      ? callOf("value", at, [], (_, scope) => scope.attribute(OUTPUTS_NODE, `output ${name}`, []))
      : callOf("value", at, [value], ([late = null], scope) => evaluateLate(late, viewOf(scope)));
    return { ...output, value: call };
  });
  const [first] = asking;
  if (!first) return { resources: nodes, outputs };
  const node: ResourceDefinition = {
    name: OUTPUTS_NODE,
    at: first.at,
    type: "cloudify.nodes.Root",
    typeAt: first.at,
    description: `A ${NODE_TYPE} that works out the outputs that read secrets or other stacks.`,
    properties: recordOf({ properties: mapOf([...asking].map(({ name, value }) => [`output ${name}`, value])) }),
    metadata: literal(null),
    updatePolicy: literal(null),
    propertiesAt: first.at,
    deletionPolicy: "Delete",
    dependsOn: [...nodes.keys()],
  };
  return { resources: new Map(nodes).set(OUTPUTS_NODE, node), outputs };
}

function asksOutside(expression: Expression): boolean {
  switch (expression.kind) {
    case "literal":
      return holdsLate(expression.value, OUTSIDE_FUNCTIONS);
    case "list":
      return expression.items.some(asksOutside);
    case "map":
      return [...expression.entries.values()].some(asksOutside);
    case "call":
      return OUTSIDE_FUNCTIONS.has(expression.name) || asksOutside(expression.argument);
  }
}

/** The nodes as their resources' attributes show them. */
function viewOf(scope: Scope): LateView {
  const instances = (node: string): InstanceView[] | undefined => {
    const ids = scope.attribute(node, INSTANCE_IDS, []);
    if (!isList(ids)) return undefined;
    return ids.map(toText).map((id, index) => ({
      id,
      attribute(name) {
        if (name === "node_instance_id") return id;
        if (name === "node_instance_index") return BigInt(index + 1);
        const own = (among: string): Value => (ids.length > 1 ? scope.attribute(node, among, [id, name]) : null);
        return own(INSTANCES) ?? own(INSTANCE_PROPERTIES) ?? scope.attribute(node, name, []);
      },
    }));
  };
  return {
    instances,
    instance(node) {
      const all = instances(node) ?? [{ id: UNKNOWN, attribute: () => UNKNOWN }];
      if (all.length > 1) throw ambiguous(node, all.length);
      return all[0];
    },
    outside() {
      throw new TemplateError("Unsupported", "Write it in the output itself.", undefined, "unsupported");
    },
  };
}
