import type { Context } from "../context.ts";
import { nodeKey } from "../lifecycle.ts";
import type { NodeProperties } from "./node-schema.ts";
import { Instance, NODES, type NodeState, REMOTE_WRITES, stateOf, type Write } from "./node-state.ts";
import { inSameGroup } from "./placement.ts";

type Relationship = NodeProperties["relationships"][number];

interface Seen {
  readonly state: NodeState;
  readonly instances: readonly Instance[];
  readonly byId: ReadonlyMap<string, Instance>;
}

/** The blueprint's nodes as one of them sees them, in one replay. */
export class Neighbourhood {
  /** Every change to a runtime property so far, in order. */
  readonly writes: Write[] = [];
  private readonly seen = new Map<string, Seen>();

  constructor(
    readonly context: Context,
    readonly node: NodeProperties,
    /** Stands in for the other nodes during a delete, when they cannot be asked. */
    private readonly kept?: ReadonlyMap<string, NodeState>,
  ) {}

  get own(): readonly Instance[] {
    return this.instances(this.context.name) ?? [];
  }

  add(name: string, state: NodeState): Seen {
    const instances = state.instances.map(
      (one, index) => new Instance(name, state, one, index + 1, (write) => this.wrote(write)),
    );
    const seen = { state, instances, byId: new Map(instances.map((one) => [one.id, one])) };
    this.seen.set(name, seen);
    return seen;
  }

  /** Undefined if the node has yet to be installed. */
  instances(name: string): readonly Instance[] | undefined {
    return this.look(name)?.instances;
  }

  instance(name: string | undefined, id: string | undefined): Instance | undefined {
    return name === undefined || id === undefined ? undefined : this.look(name)?.byId.get(id);
  }

  hostOf({ hostNode, placement }: Instance): Instance | undefined {
    return this.instance(hostNode, placement.hostId);
  }

  /** The instances at the other end of a relationship of one of its own. */
  targets(source: Instance, { types, target, properties }: Relationship): readonly Instance[] {
    if (types.includes("cloudify.relationships.contained_in")) {
      const container = this.instance(target, source.placement.containerId);
      return container ? [container] : [];
    }
    const reachable = inSameGroup(source.placement, this.instances(target) ?? []);
    return properties.get("connection_type") === "all_to_one" ? reachable.slice(0, 1) : reachable;
  }

  replay(writes: readonly Write[]): void {
    for (const write of writes) this.instance(write.node, write.id)?.apply(write);
  }

  /** Every node that it has looked at, as that node stands now. */
  snapshot(): Map<string, NodeState> {
    return new Map(Array.from(this.seen, ([name, { state, instances }]) => [name, stateOf(state, instances)]));
  }

  /** Takes in what other nodes' relationships have set on its instances, and says how many writes that was. */
  receiveWrites(): number {
    const received = this.context.read(REMOTE_WRITES, nodeKey(this.context, this.context.name));
    this.replay(received);
    return received.length;
  }

  publish(state: NodeState): void {
    const { context } = this;
    context.publish(NODES, nodeKey(this.context, context.name), state);
    for (const write of this.writes)
      if (write.node !== context.name) context.publish(REMOTE_WRITES, nodeKey(this.context, write.node), write);
  }

  private look(name: string): Seen | undefined {
    const seen = this.seen.get(name);
    if (seen) return seen;
    const state = this.kept ? this.kept.get(name) : this.context.read(NODES, nodeKey(this.context, name))[0];
    return state && this.add(name, state);
  }

  private wrote(write: Write): void {
    this.writes.push(write);
    if (write.secret && typeof write.value === "string") this.context.conceal([write.value]);
  }
}
