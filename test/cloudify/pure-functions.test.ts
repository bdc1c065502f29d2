import fc from "fast-check";
import { expect, test } from "vitest";
import { PURE_FUNCTIONS } from "../../shared/dialects/cloudify/pure-functions.ts";
import { type Plain, toValue } from "../../shared/template/value.ts";

const call = (name: string, ...items: Plain[]) => PURE_FUNCTIONS.get(name)?.(items.map(toValue));

test.each<[string, Plain[], Plain]>([
  ["concat", ["v", 2, 1.5, true, null, ["a"]], "v21.5TrueNone['a']"],
  ["merge", [{ a: { x: 1 }, b: 1 }, { a: { y: 2 } }], { a: { y: 2 }, b: 1 }],
  ["string_find", ["😀ab", "b"], 2],
  ["string_find", ["ab", "c"], -1],
  ["string_replace", ["a.b.c", ".", "$&"], "a$&b$&c"],
  ["string_replace", ["a.b.c", ".", "-", 1], "a-b.c"],
  ["string_replace", ["a.b.c", ".", "-", 0], "a.b.c"],
  ["string_replace", ["ab", "", "-"], "-a-b-"],
  ["string_split", ["a,b,,c", ",", -2], ""],
])("%s of %j gives what Python would", (name, items, result) => {
  expect(call(name, ...items)).toEqual(toValue(result));
});

test.each<[string, Plain[], RegExp]>([
  ["merge", [{}, "hunter2"], /merges maps/],
  ["string_upper", [null], /not on null/],
  ["string_split", ["hunter2", ",", 1], /too few/],
  ["string_split", ["hunter2", ""], /empty/],
  ["string_replace", ["hunter2", "a", "b", "1"], /must be an integer/],
])("%s refuses %j", (name, items, message) => {
  expect(() => call(name, ...items)).toThrow(message);
});

test("string_replace agrees with replaceAll, and changes no more than its count", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b") });
  const agrees = fc.property(text, text, fc.nat(3), (whole, old, count) => {
    const all = whole.replaceAll(old, "#");
    expect(call("string_replace", whole, old, "#")).toBe(all);
    const some = String(call("string_replace", whole, old, "#", count));
    expect(some.split("#").length).toBe(Math.min(count + 1, all.split("#").length));
    expect(some.replaceAll("#", old)).toBe(whole);
  });
  fc.assert(agrees, { seed: 1 });
});
