import { expect, test } from "vitest";
import { FAMILIES } from "../../shared/dialects/yaql/library/index.ts";
import { refusal, run } from "./harness.ts";

test.each([
  ["$.data.where(", "at character 14: expected a value, but the expression ends"],
  ["1 == 1", 'To compare, write "=", not "=="'],
  ["1 +\n  'abc", "at line 2, character 3: this string is not closed"],
  ["true and(false)", 'Put a space between "and" and "("'],
  ["$.data.n.selct($)", 'There is no method named "selct". Did you mean "select"?'],
  ["toUpper(a)", "toUpper is a method, not a function"],
  ["$.data.m.port", 'The map has no key "port"'],
  ["$.data.m['port']", 'The map has no key "port"'],
  ["$.data.m['po' + 'rt']", "The map has no key equal to the one computed, a string"],
  ["$.data.z.port", "Write ?.port"],
  ["$.data.m.where($)", 'where() cannot be called this way: "collection" must be a collection, but it is a map'],
  ["len(1)", "or a string where it is given an integer"],
  ["a.split(sep => b)", 'it has no parameter "sep"'],
  ["range(2)[0]", "toList() makes it a list"],
  ["[1, a].sum()", 'sum() needs the operator "+", which cannot take an integer and a string'],
  ["[1, a].orderBy($)", "orderBy() cannot compare"],
  ["1.assert(false, 'too small')", "assert() failed: too small"],
  ["let(1)", "The result holds a context"],
])("explains %s", (expression, message) => {
  expect(refusal(expression).message).toContain(message);
});

test("no function quotes the data when it fails", () => {
  const names = Object.values(FAMILIES).flatMap(Object.keys);
  const messages = names
    .flatMap((name) => [`${name}($.data)`, `$.data.${name}($.data)`, `[$.data].${name}(false, $.data)`])
    .concat("$.data + 1", "$.data.key", "a =~ $.data", "$.data[0]", "{a => 1}[$.data]")
    .flatMap((expression) => {
      try {
        run(expression, "(s3cret");
        return [];
      } catch (error) {
        return error.message;
      }
    });
  expect(messages.length).toBeGreaterThan(300);
  expect(messages.filter((message) => message.includes("s3cret"))).toEqual([]);
});

test.each(["a.constructor", "[1].constructor()", "toString()", "'{0.length}'.format(a)", "'{0[length]}'.format([1])"])(
  "%s does not reach JavaScript",
  (expression) => {
    expect(refusal(expression).code).toBe("YaqlFailed");
  },
);
