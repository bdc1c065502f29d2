import { LIMITS } from "../../limits.ts";
import { UNKNOWN } from "../../template/unknown.ts";
import { asMap, EMPTY_MAP, type Value, type ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { holdingSecrets, mayUninstall, warnNotUninstalled } from "../lifecycle.ts";
import { type Deployed, defineResource } from "../resource-type.ts";
import { provision } from "./infrastructure.ts";
import { NODE_PROPERTIES, NODE_TYPE, type NodeProperties } from "./node-schema.ts";
import { type Instance, Neighbourhood, NODES, type NodeState, REMOTE_WRITES } from "./node-state.ts";
import { prepareUninstall, runWorkflow } from "./operations.ts";

/** What a node keeps for its uninstall, which may come after an install that failed half way. */
interface Memory {
  readonly seen: ReadonlyMap<string, NodeState>;
  /** The operation that began its uninstall. */
  readonly uninstalledBy?: string;
}

export const toscaNode = defineResource({
  name: NODE_TYPE,
  description: "A node of a TOSCA topology: what stands behind it on EC2, and then its operations in order.",
  properties: NODE_PROPERTIES,
  attributes: {},
  // The dialect knows each node's attributes, and has checked them.
  hasDynamicAttribute: () => true,

  async deploy(context, node) {
    context.conceal(node.credentials);
    const around = new Neighbourhood(context.name, new Map(), (name) => context.read(NODES, name)[0]);
    const earlier = recall(context)?.seen.get(context.name)?.instances ?? [];
    requireRoom(context, node, around);
    await instantiate(context, node, around, earlier);
    try {
      await prepareUninstall(context, node, around);
      await runWorkflow(context, node, around, "install");
    } finally {
      context.remember({ seen: around.seen } satisfies Memory);
    }
    for (const write of context.read(REMOTE_WRITES, context.name)) around.write(context.name, write);
    for (const { id } of around.node(context.name)?.instances ?? [])
      around.write(context.name, { instanceId: id, path: ["state"], value: "started" });
    context.remember({ seen: around.seen } satisfies Memory);
    return publish(context, node, around.node(context.name));
  },

  async beforeAction(context, node) {
    const memory = recall(context);
    if (context.purpose !== "delete" || !memory || node.uninstall.length === 0) return;
    if (!mayUninstall(context, memory.uninstalledBy)) return;
    context.remember({ ...memory, uninstalledBy: context.operationId } satisfies Memory);
    await runWorkflow(
      context,
      node,
      new Neighbourhood(context.name, new Map(memory.seen), () => undefined),
      "uninstall",
    );
  },
});

function recall(context: Context): Memory | undefined {
  return context.remembered as Memory | undefined;
}

/** The dialect has checked the counts that it could know. This one may have come from an attribute. */
function requireRoom(context: Context, { role, host, count }: NodeProperties, around: Neighbourhood): void {
  const machines = role === "software" && host !== undefined ? around.node(host)?.instances.length : undefined;
  if (count * (machines ?? 1) <= LIMITS.nodeInstances) return;
  throw context.invalid("LimitExceeded", `It has more instances than the limit of ${LIMITS.nodeInstances}.`, ["count"]);
}

/** Brings the node's instances into being, with the attributes that they start with. */
async function instantiate(
  context: Context,
  node: NodeProperties,
  around: Neighbourhood,
  earlier: readonly Instance[],
): Promise<void> {
  const late = (values: ValueMap, chosen: readonly Instance[] = []): ValueMap => asMap(around.evaluate(values, chosen));
  const made =
    node.role === "software"
      ? softwareInstances(context, node, around)
      : (
          await provision(context, {
            ...node,
            properties: late(node.properties),
            capabilities: late(node.capabilities),
          })
        ).map((one) => ({ ...one, machine: node.role === "compute" ? one.id : undefined }));
  if (
    node.uninstall.length > 0 &&
    earlier.some(({ id, machine }) => !made.some((one) => one.id === id && one.machine === machine))
  ) {
    warnNotUninstalled(context);
  }
  const bare = made.map(({ id, machine, attributes }): Instance => {
    const own = new Map<string, Value>([
      ...attributes,
      ["tosca_id", id],
      ["tosca_name", context.name],
      ["state", "creating"],
    ]);
    return { id, machine, attributes: own, outputs: EMPTY_MAP };
  });
  // What it is given may depend on its own addresses, so those come first.
  around.seen.set(context.name, { properties: EMPTY_MAP, capabilities: EMPTY_MAP, instances: bare });
  const first = bare.slice(0, 1);
  const given = { properties: late(node.properties, first), capabilities: late(node.capabilities, first) };
  around.seen.set(context.name, { ...given, instances: bare });
  const instances = bare.map((one) => ({
    ...one,
    attributes: new Map([...late(node.attributes, [one]), ...one.attributes]),
  }));
  around.seen.set(context.name, { ...given, instances });
}

function softwareInstances(
  context: Context,
  { host, count }: NodeProperties,
  around: Neighbourhood,
): Pick<Instance, "id" | "machine" | "attributes">[] {
  const machines = host === undefined ? [undefined] : (around.node(host)?.instances.map(({ id }) => id) ?? [UNKNOWN]);
  return machines.flatMap((machine, m) =>
    Array.from({ length: count }, (_, i) => ({
      id: `${context.physicalName}-${m}-${i}`,
      machine,
      attributes: EMPTY_MAP,
    })),
  );
}

/** A node's attributes are its first instance's, and `instances` has those of all. */
function publish(context: Context, node: NodeProperties, state: NodeState | undefined): Deployed {
  if (state) context.publish(NODES, context.name, state);
  const [first] = state?.instances ?? [];
  const attributes = new Map<string, Value>([...(state?.properties ?? [])]);
  for (const [name, value] of first?.attributes ?? [])
    attributes.set(name, value ?? attributes.get(name) ?? (first?.pending ? UNKNOWN : null));
  attributes.set("operation_outputs", first?.pending ? UNKNOWN : (first?.outputs ?? EMPTY_MAP));
  if (state && state.instances.length > 1)
    attributes.set(
      "instances",
      state.instances.map((one) => one.attributes),
    );
  const secretAttributes = holdingSecrets(context, attributes);
  return { id: node.role !== "software" && first ? first.id : context.ownId, attributes, secretAttributes };
}
