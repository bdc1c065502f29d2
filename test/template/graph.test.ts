import fc from "fast-check";
import { expect, test } from "vitest";
import { sortByDependency } from "../../shared/template/graph.ts";

const graphs = fc.array(fc.array(fc.nat(11), { maxLength: 3 }), { minLength: 12, maxLength: 12 });

test("the order respects every dependency, or a real cycle is named", () => {
  fc.assert(
    fc.property(graphs, fc.boolean(), (edges, acyclic) => {
      const needs = (name: string) =>
        (edges[Number(name)] ?? []).filter((to) => !acyclic || to > Number(name)).map(String);
      const names = edges.map((_, i) => String(i));
      const { order, cycles } = sortByDependency(names, needs);
      expect([...order].sort()).toEqual([...names].sort());
      for (const cycle of cycles) {
        for (const [i, name] of cycle.entries()) expect(needs(name)).toContain(cycle[(i + 1) % cycle.length]);
      }
      const isSorted = order.every((name, i) => needs(name).every((need) => order.indexOf(need) < i));
      expect(isSorted).toBe(cycles.length === 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a chain of 50,000 does not overflow the stack", () => {
  const names = Array.from({ length: 50_000 }, (_, i) => String(i));
  const { order } = sortByDependency(names, (name) => (name === "49999" ? [] : [String(Number(name) + 1)]));
  expect(order[0]).toBe("49999");
});
