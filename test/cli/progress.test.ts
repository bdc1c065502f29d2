import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { frameOf } from "../../cli/progress/frame.ts";
import { ProgressTree } from "../../cli/progress/tree.ts";
import { Terminal } from "../../cli/terminal.ts";

const plain = new Terminal({} as NodeJS.WriteStream);

/** Each event is "second path status detail", with "." for the stack. */
function treeOf(events: string[], expected: string[] = []) {
  const planned = expected.map((path) => ({ path: path.split("/"), type: "Type" }));
  const tree = new ProgressTree("app", planned);
  for (const event of events) {
    const [second, name = "", status = "", detail = ""] = event.split(" ");
    const ms = Number(second) * 1000;
    // The server's clock is years from ours.
    const time = new Date(1e12 + ms).toISOString();
    tree.add({ time, name, path: name === "." ? [] : name.split("/"), status, detail }, ms);
  }
  return tree;
}

const draw = (tree: ProgressTree, rows = 50, columns = 80) => frameOf(tree.root, 75_000, { columns, rows }, plain);

test("nested resources are drawn under their owner, with their times", () => {
  const events = [
    "0 . CREATE_IN_PROGRESS",
    "0 net CREATE_IN_PROGRESS",
    "3 net CREATE_COMPLETE vpc-1",
    "3 tier CREATE_IN_PROGRESS",
    "4 tier/db CREATE_IN_PROGRESS",
    "9 tier/db CREATE_FAILED Full",
  ];
  expect(draw(treeOf(events, ["net", "tier", "tier/db", "tier/web"]))).toEqual([
    "⠋ app      creating   1m15s",
    "✓ ├ net    created       3s  vpc-1",
    "⠋ └ tier   creating   1m12s",
    "✗   ├ db   failed        5s  Full",
    "·   └ web  waiting",
    "1 of 4 done, 1 failed, 1 running",
  ]);
});

test("a replaced resource is not shown as deleted, and a rollback keeps the failure in view", () => {
  const replaced = ["0 vm CREATE_IN_PROGRESS", "2 vm CREATE_COMPLETE i-2", "5 vm DELETE_IN_PROGRESS"];
  expect(draw(treeOf([...replaced, "6 vm DELETE_COMPLETE"]))[1]).toMatch(/replaced +3s {2}i-2/);
  const failed = ["0 a CREATE_COMPLETE", "0 b CREATE_FAILED Full", "1 . ROLLBACK_IN_PROGRESS"];
  const lines = draw(treeOf([...failed, "2 b DELETE_COMPLETE", "2 a DELETE_COMPLETE"]));
  expect(lines.join("\n")).toMatch(/undoing.*a +undone.*b +failed.*Full/s);
});

test("a short terminal shows what failed and what runs, and counts the rest", () => {
  const members = Array.from({ length: 500 }, (_, i) => `group/${i}`);
  const tree = treeOf(["0 group/300 CREATE_IN_PROGRESS", "0 group/400 CREATE_FAILED"], members);
  expect(draw(tree, 5).join("\n")).toMatch(/app.*\n.*group.*\n.*300.*\n.*400.*\n0 of 501 done.* 498 not shown$/);
});

test("a frame fits any terminal, whatever the names hold", () => {
  const name = fc.string({
    unit: fc.constantFrom("a", "/", "漢", "🔥", "\n", "\t", "\x1b"),
    minLength: 1,
    size: "medium",
  });
  const size = fc.integer({ min: 1, max: 130 });
  const fits = fc.property(fc.array(name, { maxLength: 3 }), size, size, (names, rows, columns) => {
    const lines = draw(treeOf(names.map((one) => `0 ${one} CREATE_FAILED ${one}`)), rows, columns);
    expect(lines.length).toBeLessThanOrEqual(rows);
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
    expect(lines.join("")).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(fits, { seed: 1, numRuns: 25, endOnFailure: true });
});
