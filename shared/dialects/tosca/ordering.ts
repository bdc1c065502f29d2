import { sortByDependency } from "../../template/graph.ts";

/**
 * Adds to `edges` each wish that makes no cycle, the earlier ones first. `spend` is told of the work of searching,
 * which is done only when they cannot all be had.
 */
export function addWhereAcyclic(
  edges: ReadonlyMap<string, Set<string>>,
  wishes: readonly (readonly [from: string, to: string])[],
  spend: (steps: number) => void,
): void {
  const others = wishes.filter(([from, to]) => from !== to);
  const all = new Map(Array.from(edges, ([name, targets]) => [name, [...targets]]));
  for (const [from, to] of others) all.get(from)?.push(to);
  const isSafe = sortByDependency(all.keys(), (name) => all.get(name) ?? []).cycles.length === 0;
  const reaches = (start: string, goal: string): boolean => {
    const seen = new Set([start]);
    for (const name of seen) {
      spend(1);
      for (const next of edges.get(name) ?? []) seen.add(next);
      if (seen.has(goal)) return true;
    }
    return false;
  };
  for (const [from, to] of others) {
    if (isSafe || (!edges.get(from)?.has(to) && !reaches(to, from))) edges.get(from)?.add(to);
  }
}
