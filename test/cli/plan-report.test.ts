import { expect, test } from "vitest";
import { plannedResources, type Verdict } from "../../cli/api-types.ts";
import { printPlan } from "../../cli/plan-report.ts";
import { Terminal } from "../../cli/terminal.ts";
import { diffValue } from "../../cli/value-diff.ts";
import { type Plain, toValue } from "../../shared/template/value.ts";

function planned(verdict: Verdict, path: string[], fields = {}) {
  const entry = { path, resource_type: "T", changes: [], data_lost: [], notes: [], undecided: false, ...fields };
  return plannedResources(toValue([entry]), verdict);
}

function diff(before: Plain, after: Plain) {
  const lines = diffValue("p", toValue(before), toValue(after));
  return lines.map(({ mark, depth, text }) => `${"  ".repeat(depth)}${mark} ${text}`);
}

const numbered = (length: number, word = "line") => Array.from({ length }, (_, i) => `${word} ${i + 1}`).join("\n");

test("a plan says what changes, why, and what is lost", () => {
  const resources = [
    ...planned("updated", ["address"], {
      undecided: true,
      changes: [{ property: "value", before: "10.0.0.4", after: "(known later)", known_later: true }],
    }),
    ...planned("replaced", ["tier", "0"], {
      changes: [{ property: "image", before: "old", after: "new\x1b", forces_replacement: true }],
      data_lost: ["the root disk"],
      notes: ["It gets a new address.\x1b"],
    }),
    ...planned("unchanged", ["network"]),
  ];
  let text = "";
  const write = (line: string) => {
    text += line;
  };
  printPlan({ resources, diagnostics: [] }, new Terminal({ write } as unknown as NodeJS.WriteStream));
  expect(text).toBe(`~ address (T) may be updated in place
    ~ value: "10.0.0.4" -> (known later)

+/- tier.0 (T) will be replaced
    ~ image: "old" -> "new\\u001b"  # forces replacement
    # It gets a new address.\uFFFD

This destroys data:
  tier.0: the root disk

Plan: 0 to create, 1 to update, 1 to replace, 0 to delete, 1 unchanged.
`);
});

test.each<[Plain, Plain, string]>([
  [null, 5, "+ p: 5"],
  ["a", null, '- p: "a"'],
  [1, "1", '~ p: 1 -> "1"'],
  ["******", "******", '~ p: "******" -> "******"'],
  [["a"], ["a", "(known later)"], '~ p: ["a"] -> ["a",(known later)]'],
  ["a\nb", "(known later)", '~ p: "a\\nb" -> (known later)'],
])("%j to %j takes one line", (before, after, line) => {
  expect(diff(before, after)).toEqual([line]);
});

test("of a script, only the changed lines and their neighbours are shown", () => {
  expect(diff(numbered(50), numbered(50).replace("line 20", "twenty"))).toEqual([
    "~ p:",
    "    (line 18)",
    "    line 18",
    "    line 19",
    "  - line 20",
    "  + twenty",
    "    line 21",
    "    line 22",
  ]);
});

test("a change of line ending is visible", () => {
  expect(diff("a\r\nb", "a\nb")).toEqual(["~ p:", "  - a\\r", "  + a", "    b"]);
  expect(diff("a\n", "a")).toEqual(["~ p:", "    a", "  - "]);
  expect(diff("a\n", "b\n")).toEqual(["~ p:", "  - a", "  + b"]);
});

test("a large map is compared key by key", () => {
  const same = "x".repeat(100);
  expect(diff({ same, a: 1, b: 2 }, { same, a: 3, c: 4 })).toEqual(["~ p:", "  ~ a: 1 -> 3", "  - b: 2", "  + c: 4"]);
});

test("a long line is cut to where it differs", () => {
  const [, removed, added] = diff(`${"x".repeat(500)}old${"y".repeat(500)}`, `${"x".repeat(500)}new${"y".repeat(500)}`);
  expect(removed).toMatch(/^ {2}- \.{3}x{30}oldy+\.{3}$/);
  expect(added).toMatch(/^ {2}\+ \.{3}x{30}newy+\.{3}$/);
});

test("a wholly rewritten value is cut short, and says so", () => {
  const lines = diff(numbered(2000), numbered(2000, "other"));
  expect(lines).toHaveLength(62);
  expect(lines.at(-1)).toContain("3940 more lines");
});
