import { LIMITS } from "../../limits.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import { isUnknown } from "../../template/unknown.ts";
import type { Value } from "../../template/value.ts";
import { type Counts, countOf } from "./counts.ts";
import type { Evaluator } from "./evaluator.ts";

/** How many there are of each node and scaling group in one stack. */
export class Instances {
  private readonly counted = new Map<Counts, Value>();

  constructor(private readonly evaluator: Evaluator) {}

  count(counts: Counts): Value {
    const { evaluator } = this;
    const count =
      this.counted.get(counts) ??
      countOf(counts, (written) => evaluator.value(written, { reads: new Set() }), evaluator.problems);
    this.counted.set(counts, count);
    return count;
  }

  /** Throws TemplateError if there are too many in all. */
  limit(): void {
    const { nodes, order, placements } = this.evaluator.topology;
    const known = (counts: Counts): number => (isUnknown(this.count(counts)) ? 1 : Number(this.count(counts)));
    const ungrouped = new Map<string | undefined, number>();
    let total = 0;
    for (const node of order.flatMap((name) => nodes.get(name) ?? [])) {
      const own = known(node.counts) * (ungrouped.get(node.container) ?? 1);
      ungrouped.set(node.name, own);
      total += (placements.get(node.name)?.groups ?? []).reduce((product, group) => product * known(group.counts), own);
      if (total <= LIMITS.nodeInstances) continue;
      const message = `With this node, the blueprint has more instances than the limit of ${LIMITS.nodeInstances}.`;
      throw new TemplateError("LimitExceeded", message, node.at);
    }
  }
}
