import { expect, test } from "vitest";
import { Pattern } from "../../shared/template/pattern.ts";

test.each([
  ["a|ab", "ab", "a"],
  [String.raw`(?i)\Aab\Z`, "AB", "AB"],
  [String.raw`\w+\s\d`, "héllo ٣", "héllo ٣"],
  [String.raw`(?a)\w+`, "héllo", "h"],
  ["a{,2}{x}", "aa{x}", "aa{x}"],
  [String.raw`[]a-c\-[]+`, "]b-[d", "]b-["],
  [String.raw`[\W_]+`, "_-é", "_-"],
  [`(?P<q>['"]).*(?P=q)`, `"a'b"c`, `"a'b"`],
  [String.raw`(?=.*\d)(?!x)*.{3}\b`, "ab1", "ab1"],
  ["(?x) a \\# # comment\n [ ]b", "a# b", "a# b"],
  ["a$", "a\n", "a"],
  ["(?s).+", "a\n😀", "a\n😀"],
  ["a{1001}|b", "b", "b"],
  ["(a+)+$", `${"a".repeat(5000)}!`, undefined],
])("%s matches as in Python", (source, text, match) => expect(new Pattern(source).matchStart(text)).toBe(match));

test.each(["(a", "[a", "*", String.raw`\q`, "[z-a]", "a\\"])("%s is refused", (source) => {
  expect(() => new Pattern(source)).toThrow("cannot be used");
});

test("a pattern that backtracks without end is stopped", () => {
  expect(() => new Pattern("(?=a)(a+)+$").matchStart(`${"a".repeat(60)}!`)).toThrow("ran past the limit");
});
