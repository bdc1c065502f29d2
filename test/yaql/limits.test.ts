import { expect, test } from "vitest";
import { refusal, run } from "./harness.ts";

// On a busy machine the clock can run out before the steps do.
const STEPS = /1000000 steps|900 ms/;

test.each([
  ["sequence().where($ < 0).first()", STEPS],
  ["range(pow(10, 30))", STEPS],
  ["[1].cycle().distinct().skip(1)", STEPS],
  ["[0] * pow(10, 12)", STEPS],
  ["generateMany(0, [$, $]).len()", STEPS],
  ["range(40).aggregate([$1, $1], 0)", STEPS],
  ["range(40).aggregate([$1, $1], 0) in set(1)", STEPS],
  ["def(f, switch($ = 0 => 0, true => f($ - 1) + f($ - 1))) -> f(50)", STEPS],
  ["range(99).aggregate($1 + $1, a)", /16777216 characters/],
  ["a * pow(10, 12)", /16777216 characters/],
  ["'{:999999999999}'.format(1)", /16777216 characters/],
  ["(a * 10000).replace(a, b * 10000)", /16777216 characters/],
  ["range(99).aggregate($1 + $1, [0])", /67108864 bytes/],
  ["(a * 1000000).repeat(1000)", /67108864 bytes/],
  ["pow(9, pow(9, 9))", /4300 digits/],
  ["shiftBitsLeft(1, pow(10, 12))", /4300 digits/],
  ["range(99).aggregate($1 * $1, 2)", /4300 digits/],
  ["'{:.999999999f}'.format(1.5)", /4300 digits/],
  ["def(f, f($)) -> f(1)", /250 levels/],
  ["range(50000).aggregate($1.append($2), [])", /250 levels|900 ms/],
  ["range(200).aggregate([$1], 0)", /100 levels/],
  ["(a * 50 + '!') =~ '^(a+)+$'", /900 ms/],
  ["regex(a * 20000)", /10000 characters/],
])("stops %s", (expression, limit) => {
  expect(refusal(expression)).toMatchObject({ code: "LimitExceeded", message: expect.stringMatching(limit) });
  expect(run("1 + 1")).toBe(2n);
});

test.each([
  ["brackets", "(".repeat(5000), /250 levels/],
  ["signs", `${"-".repeat(5000)}1`, /250 levels/],
  ["operators", `1${" + 1".repeat(5000)}`, /250 levels/],
  ["characters", `'${"a".repeat(100_000)}'`, /100000 characters/],
])("refuses too many %s", (_, expression, limit) => {
  expect(refusal(expression)).toMatchObject({ code: "LimitExceeded", message: expect.stringMatching(limit) });
});

test("handles ten thousand items", () => {
  const hosts = Array.from({ length: 10_000 }, (_, index) => ({ name: `host-${index}`, rack: index % 7 }));
  expect(run("$.data.distinct().orderBy($.rack).groupBy($.rack, $.name, $.len()).first()", hosts)).toEqual([0n, 1429n]);
});
