import type { Context } from "../context.ts";
import type { NodeState } from "./node-state.ts";
import type { Tries } from "./tries.ts";
import type { Progress } from "./workflow.ts";

interface Completion {
  readonly state: NodeState;
  /** A digest of its properties as they were written. */
  readonly written: string;
  /** The stack's operation, and how often the node changed again within it. */
  readonly by: string;
  readonly echoes: number;
}

/** What a node keeps between replays, and for an uninstall that may follow an install that failed half way. */
export interface Memory extends Progress {
  /** Itself and the nodes that it has looked at, for the uninstall. */
  seen: ReadonlyMap<string, NodeState>;
  readonly latest?: Completion;
  /** Its last completion before this operation of the stack, so every replay within one sees the same. */
  readonly earlier?: Completion;
  /** The operation that began its uninstall. */
  readonly uninstalledBy?: string;
}

type Stored = Omit<Memory, "begun"> & { readonly begun: readonly string[] };

/** A copy, to be changed and then remembered. */
export function recall({ remembered, operationId }: Context): Memory {
  const stored = remembered as Stored | undefined;
  return {
    ...stored,
    seen: stored?.seen ?? new Map(),
    earlier: stored?.latest?.by === operationId ? stored.earlier : stored?.latest,
    tries: new Map<string, Tries>(stored?.tries),
    begun: new Set(stored?.begun),
    updates: new Map<string, string>(stored?.updates),
  };
}

export function remember(context: Context, memory: Memory): void {
  context.remember({ ...memory, tries: new Map(memory.tries), begun: [...memory.begun] } satisfies Stored);
}

/** For the uninstall. An update that failed was cut short in its replay, and must not hide what was known before. */
export function lastKnown({ name }: Context, { seen, latest }: Memory): ReadonlyMap<string, NodeState> {
  const own = seen.get(name);
  if (!own || !latest) return seen;
  const instances = new Map(latest.state.instances.map((one) => [one.id, one]));
  for (const one of own.instances) {
    const { runtime = [], secret = [] } = instances.get(one.id) ?? {};
    instances.set(one.id, {
      ...one,
      runtime: new Map([...runtime, ...one.runtime]),
      secret: [...secret, ...one.secret],
    });
  }
  return new Map(seen).set(name, { ...own, instances: [...instances.values()] });
}
