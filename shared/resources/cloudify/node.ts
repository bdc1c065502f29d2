import { isDeepStrictEqual } from "node:util";
import { credentialsIn, holdsCredential } from "../../dialects/cloudify/credentials.ts";
import { NotYetKnown } from "../../template/unknown.ts";
import { EMPTY_MAP, type Value } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { digestOf, mayUninstall, warnNotUninstalled } from "../lifecycle.ts";
import { defineResource } from "../resource-type.ts";
import { describeNode } from "./attributes.ts";
import { lastKnown, type Memory, recall, remember } from "./memory.ts";
import { Neighbourhood } from "./neighbourhood.ts";
import { NODE_PROPERTIES, NODE_TYPE, type NodeProperties } from "./node-schema.ts";
import type { NodeState } from "./node-state.ts";
import { place } from "./placement.ts";
import { taskOf } from "./plugins.ts";
import { Workflows } from "./workflow.ts";

/** How often a node may change in one operation only because others did, beside once for each write to it. */
const MOST_ECHOES = 100;

export const cloudifyNode = defineResource({
  name: NODE_TYPE,
  description: "A node of a Cloudify blueprint: its instances, and the operations of each in order.",
  properties: NODE_PROPERTIES,
  attributes: {},
  // Any operation can set any runtime property.
  hasDynamicAttribute: () => true,

  async deploy(context, node) {
    const memory = recall(context);
    const around = new Neighbourhood(context, node);
    const workflows = new Workflows(around, memory, memory.earlier?.state);
    for (const operation of [...node.install, ...node.update, ...node.uninstall])
      taskOf(context, operation).check?.(context, operation, node);
    context.conceal(credentialsIn(lateValues(node)));
    // What the uninstall will read is kept, since nobody can be asked by then.
    workflows.evaluator.meet(lateValues(node));
    const written = digestOf(node.properties);
    const changed = idsOf(memory.earlier?.written === written ? undefined : memory.earlier?.state);
    let received: number;
    try {
      instantiate(around, memory);
      await context.each(around.own, async (own) => {
        if (changed.has(own.id)) memory.updates.set(own.id, `${written} ${context.operationId}`);
        await workflows.run("install", own);
        // The last update is replayed like the install, so that what it set and made stays.
        if (memory.updates.has(own.id)) await workflows.run("update", own, memory.updates.get(own.id));
      });
      received = around.receiveWrites();
      for (const own of around.own) await workflows.evaluator.refresh(own);
      await workflows.evaluator.fetch(lateValues(node));
    } catch (error) {
      if (error instanceof NotYetKnown) await workflows.evaluator.fetch(lateValues(node));
      throw error;
    } finally {
      memory.seen = new Map([...memory.seen, ...around.snapshot()]);
      remember(context, memory);
    }
    const state = memory.seen.get(context.name) as NodeState;
    for (const key of memory.tries.keys()) if (!workflows.reached.has(key)) memory.tries.delete(key);
    const echoes = countEchoes(context, memory, state, received);
    const seen = node.uninstall.length > 0 ? memory.seen : new Map();
    remember(context, { ...memory, seen, latest: { state, written, echoes, by: context.operationId } });
    around.publish(state);
    return describeNode(context, state);
  },

  async beforeAction(context, node) {
    if (context.purpose !== "delete" || node.uninstall.length === 0) return;
    const memory = recall(context);
    if (!mayUninstall(context, memory.uninstalledBy)) return;
    const around = new Neighbourhood(context, node, lastKnown(context, memory));
    const workflows = new Workflows(around, memory, memory.latest?.state);
    // An instance on which no install operation ever got anywhere has nothing to uninstall.
    const made = context.partsMade();
    const completed = idsOf(memory.latest?.state);
    const begun = around.own.filter(
      ({ id }) => completed.has(id) || memory.begun.has(id) || made.some((name) => name.includes(id)),
    );
    try {
      await context.each(begun, (own) => workflows.run("uninstall", own));
    } finally {
      remember(context, { ...memory, uninstalledBy: context.operationId });
    }
  },
});

/** All that is evaluated only when an operation runs. */
function lateValues({ properties, install, update, uninstall, relationships }: NodeProperties): Value {
  const inputs = [...install, ...update, ...uninstall].map((operation) => operation.inputs);
  return [properties, inputs, relationships.map((one) => one.properties)];
}

function instantiate(around: Neighbourhood, memory: Memory): void {
  const { context, node } = around;
  const named = [node.container ?? [], node.relationships.map(({ target }) => target)].flat();
  // Only in a rehearsal does a node get its turn after one that could not be followed to the end.
  if (context.rehearsing && named.some((name) => !around.instances(name))) throw new NotYetKnown();
  const containers =
    node.container === undefined ? [undefined] : (around.instances(node.container) ?? []).map((one) => one.placement);
  const secret = [...node.properties].filter(([name, value]) => holdsCredential(name, value)).map(([name]) => name);
  const instances = place(context, node, containers).map((placement) => ({
    ...placement,
    runtime: EMPTY_MAP,
    secret,
    pending: false,
  }));
  around.add(context.name, { types: node.types, host: node.host, properties: node.properties, instances });
  if (hasOperations(node)) {
    for (const name of [context.name, ...named]) for (const one of around.instances(name) ?? []) around.hostOf(one);
  }
  const ids = new Set(instances.map(({ id }) => id));
  if (node.uninstall.length > 0 && memory.earlier?.state.instances.some(({ id }) => !ids.has(id)))
    warnNotUninstalled(context);
}

function hasOperations({ install, update, uninstall }: NodeProperties): boolean {
  return install.length + update.length + uninstall.length > 0;
}

function idsOf(state: NodeState | undefined): Set<string> {
  return new Set(state?.instances.map(({ id }) => id));
}

/** Nodes that build their values from each other's would otherwise be revisited without end. */
function countEchoes(context: Context, { latest }: Memory, state: NodeState, received: number): number {
  if (latest?.by !== context.operationId) return 0;
  const echoes = latest.echoes + (isDeepStrictEqual(latest.state, state) ? 0 : 1);
  if (echoes <= MOST_ECHOES + received) return echoes;
  throw context.invalid("Cycle", "Its attributes never settle: through get_attribute, they are built from themselves.");
}
