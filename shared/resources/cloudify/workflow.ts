import { textsIn } from "../../template/mask.ts";
import { toText } from "../../template/text.ts";
import { asMap, EMPTY_MAP, toValue } from "../../template/value.ts";
import { digestOf, numberer } from "../lifecycle.ts";
import { machineOf } from "./connection.ts";
import { Evaluator, type Focus } from "./evaluator.ts";
import type { Neighbourhood } from "./neighbourhood.ts";
import { labelOf, type NodeOperation } from "./node-schema.ts";
import type { Instance, NodeState } from "./node-state.ts";
import { taskOf } from "./plugins.ts";
import type { Relation, Turn } from "./task.ts";
import { persevere, type Tries, timedOut } from "./tries.ts";

/** What a node's workflows carry from one replay to the next. */
export interface Progress {
  readonly tries: Map<string, Tries>;
  /** The ids of the instances that have finished an install operation. */
  readonly begun: Set<string>;
  /** By instance id, why its `update` was last asked for. */
  readonly updates: Map<string, string>;
}

/** Replays a node's operations. One that has run finds its parts made, and sets the same runtime properties again. */
export class Workflows {
  readonly evaluator: Evaluator;
  /** The keys in `progress.tries` that this replay has come to. */
  readonly reached = new Set<string>();
  private readonly earlier = new Map<string, Turn["earlier"]>();

  constructor(
    private readonly around: Neighbourhood,
    private readonly progress: Progress,
    earlier: NodeState | undefined,
  ) {
    for (const { id, properties = earlier?.properties ?? EMPTY_MAP, runtime } of earlier?.instances ?? [])
      this.earlier.set(id, { properties, runtime });
    this.evaluator = new Evaluator(around);
  }

  async run(workflow: Turn["workflow"], own: Instance, why = ""): Promise<void> {
    const { around, progress } = this;
    const numbered = numberer();
    for (const operation of around.node[workflow]) {
      const relationship = around.node.relationships[operation.relationship ?? -1];
      for (const target of relationship ? around.targets(own, relationship) : [undefined]) {
        const focus = { own, target };
        await this.evaluator.refresh(own);
        const key = numbered(`${workflow} ${this.nameOf(operation, focus, why)}`);
        const task = taskOf(around.context, operation);
        this.reached.add(key);
        await persevere(around, progress.tries, {
          key,
          label: labelOf(operation.name),
          operation,
          timeoutSeconds: task.keepsTime ? undefined : operation.timeout,
          run: async (key, retry) => task.run({ ...(await this.turn(operation, focus)), workflow, key, retry }),
        });
        if (workflow === "install") progress.begun.add(own.id);
      }
    }
  }

  /** An operation runs again only if what the blueprint says of it changes, or it has a new machine to run on. */
  private nameOf({ name, task, inputs, side }: NodeOperation, { own, target }: Focus, why: string): string {
    const { around } = this;
    const files = textsIn(inputs).map((text) => around.node.files.get(text));
    const machines = [own, target].map((one) => machineOf(one && around.hostOf(one)));
    const digest = digestOf(toValue([task, inputs, files, side, machines, why]));
    return [labelOf(name), own.id, ...(target ? [target.id] : []), digest].join(" ");
  }

  private async turn(operation: NodeOperation, focus: Focus): Promise<Omit<Turn, "workflow" | "key" | "retry">> {
    const { around } = this;
    const { context, node } = around;
    const { own, target } = focus;
    const self = (operation.side === "target" && target) || own;
    const inputs = asMap((await this.evaluator.evaluate(operation.inputs, focus)).value);
    const relations: Relation[] = [];
    let relation: Relation | undefined;
    for (const [index, relationship] of node.relationships.entries()) {
      for (const other of around.targets(own, relationship)) {
        const { value } = await this.evaluator.evaluate(relationship.properties, { own, target: other });
        const ends = { source: own, target: other, sourceHost: around.hostOf(own), targetHost: around.hostOf(other) };
        relations.push({ types: relationship.types, properties: asMap(value), ...ends });
        if (index === operation.relationship && other === target) relation = relations.at(-1);
      }
    }
    return {
      context,
      operation: operation.name,
      inputs,
      executor: operation.executor,
      timeoutSeconds: operation.timeout,
      limitsRetries: operation.max_retries !== undefined,
      self,
      relation,
      relations,
      host: around.hostOf(self),
      earlier: this.earlier.get(own.id),
      secrets: context.secrets,
      fileNames: [...node.files.keys()],
      file: (name) => (node.files.has(name) ? toText(node.files.get(name) ?? null) : undefined),
      requestUpdate: (why) => void this.progress.updates.set(own.id, why),
      timedOut: () => timedOut(context, labelOf(operation.name), operation),
    };
  }
}
