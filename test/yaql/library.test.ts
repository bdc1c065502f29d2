import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FAMILIES, LIBRARY } from "../../shared/dialects/yaql/library/index.ts";
import { toJsonText, toRepr } from "../../shared/template/text.ts";
import { refusal, run } from "./harness.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

// Each line holds an expression and what yaql 2.0 makes of it: JSON, or "refused".
const table = read("expressions.txt");

describe.each(
  table
    .split(/^# /m)
    .slice(1)
    .map((section) => section.trim().split(/\r?\n/)),
)("%s", (_, ...lines) => {
  test.each(lines.map((line) => line.split("  ⟶  ")))("%s", (expression, expected) => {
    if (expected === "refused") expect(refusal(expression).code).not.toBe("LimitExceeded");
    else expect(toJsonText(run(expression))).toBe(expected);
  });
});

test.each([
  ["{b => 1, '10' => 2, 2 => 3} + {b => 4}", "{'b': 4, '10': 2, '2': 3}"],
  ["[3, 1, 3, 2].toSet()", "[3, 1, 2]"],
  ["$.data.m.items()", "[['a', 1], ['b', 2]]"],
  ["[a.split(), a.split()].distinct()", "[['a']]"],
  ["regex('(?P<key>a)').search(ba, $key.start)", "1"],
  ["datetime(2020, 1, 2, 3)", "'2020-01-02T03:00:00.000000'"],
])("%s gives %s", (expression, expected) => {
  expect(toRepr(run(expression))).toBe(expected);
});

test("the table uses every name in the library", () => {
  expect([...LIBRARY.keys()].filter((name) => !new RegExp(`\\b${name}\\(|\\.${name}\\b`).test(table))).toEqual([]);
});

test.each(Object.entries(FAMILIES))("the manual lists the family %s", (title, family) => {
  const spellings = { function: (name) => `${name}()`, method: (name) => `.${name}()`, property: (name) => `.${name}` };
  const expected = Object.entries(family).flatMap(([name, overloads]) =>
    [overloads].flat().flatMap(({ forms }) => forms.map((form) => spellings[form](name))),
  );
  const row = read("../../docs/yaql.md")
    .split(/^(?:- |#)/m)
    .find((item) => item.startsWith(`${title}:`));
  expect(new Set(row.match(/(?<=`)[\w.()]+(?=`)/g))).toEqual(new Set(expected));
});
