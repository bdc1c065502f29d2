import { expect, test } from "vitest";
import { routeOf, stackHref } from "../../console/routes.ts";
import { layOut, NODE } from "../../console/stack/layout.ts";
import { criticalPath, latestOperation } from "../../console/stack/spans.ts";

const NEEDS = new Map(Object.entries({ net: [], disk: [], port: ["net"], server: ["port", "disk"] }));

/** Each line is a second, a name and a status. The name S is the stack's own. */
function operation(lines: string, now = 0) {
  const events = lines.split(", ").map((line) => {
    const [second, name, status] = line.split(" ");
    return {
      event_time: new Date(Number(second) * 1000).toISOString(),
      resource_name: name,
      physical_resource_id: name,
      resource_status: status.replace("+", "_IN_PROGRESS").replace(".", "_COMPLETE"),
      links: [{ rel: "stack", href: "/stacks/web/S" }],
    };
  });
  const found = latestOperation(events, "S", now * 1000);
  return { ...found, path: criticalPath(found.spans, NEEDS).map(({ name }) => name) };
}

const CREATE = "0 S CREATE+, 0 net CREATE+, 0 disk CREATE+, 1 net CREATE., 1 port CREATE+, 2 port CREATE.";

test("the critical path goes through the dependency that ended last", () => {
  const done = operation(`${CREATE}, 5 disk CREATE., 5 server CREATE+, 9 server CREATE., 9 S CREATE., 60 net CREATE.`);
  expect(done).toMatchObject({ path: ["disk", "server"], start: 0, end: 9000 });
  expect(operation(CREATE, 7)).toMatchObject({ path: ["disk"], end: 7000 });
});

test("only the latest operation counts, and a delete runs against the dependencies", () => {
  const first = "20 S DELETE+, 20 server DELETE+, 21 server DELETE., 21 port DELETE+, 21 disk DELETE+";
  const { path, start } = operation(`${CREATE}, ${first}, 21 port DELETE., 21 disk DELETE., 21 net DELETE+`, 30);
  expect({ path, start }).toEqual({ path: ["server", "port", "net"], start: 20_000 });
});

test("nodes never overlap, and lie right of what they need, whatever their names", () => {
  const needs = new Map([...NEEDS, ["__proto__", []], ["constructor", ["__proto__"]], ["alone", []]]);
  const { nodes, edges } = layOut(needs);
  expect([nodes.size, edges.length]).toEqual([7, 4]);
  for (const { from, to } of edges) expect(nodes.get(to).x).toBeGreaterThan(nodes.get(from).x + NODE.width);
  for (const a of nodes.values()) {
    const touching = [...nodes.values()].filter(
      (b) => Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height,
    );
    expect(touching).toEqual([a]);
  }
  expect(layOut(new Map(Object.entries({ old: ["new"], new: ["old"] }))).edges).toHaveLength(2);
});

test("an address keeps any name, and one that means nothing shows the list", () => {
  const stack = { name: "a/b #ü%", id: "1" };
  expect(routeOf(stackHref(stack, "events"))).toEqual({ page: "stack", stack, tab: "events" });
  expect(routeOf("#/stacks/%/1")).toEqual({ page: "list" });
});
