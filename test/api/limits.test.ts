import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "../../shared/limits.ts";
import { World } from "../support/world.ts";

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const VERSION = "heat_template_version: rocky\n";
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const output = (value) => `${VERSION}outputs:\n  o:\n    value:\n      ${value}`;
const constrained = (count, pattern, text) =>
  `${VERSION}parameters:\n${lines(count, (i) => `  p${i}: {type: string, default: ${text}, constraints: [{allowed_pattern: '${pattern}'}]}`)}`;
const NEAR_MISS = `${"a".repeat(60)}!`;
const DEEP = 100_000;

test.each([
  ["an alias bomb", output(`- &a0 x\n${lines(50, (i) => `      - &a${i + 1} [*a${i}, *a${i}]`)}`), "16 MB"],
  ["deep YAML in brackets", output("[".repeat(DEEP) + "]".repeat(DEEP)), "100 levels"],
  ["deep YAML in dashes", output(`${"- ".repeat(DEEP)}x`), "100 levels"],
  ["deep JSON", `${'{"a":'.repeat(DEEP)}1${"}".repeat(DEEP)}`, "100 levels"],
  ["a huge YAML integer", output("9".repeat(3_000_000)), "4300 digits"],
  ["a huge integer in base 60", output(`1${":1".repeat(1_500_000)}`), "4300 digits"],
  ["a huge JSON integer", `{"a": ${"9".repeat(3_000_000)}}`, "4300 digits"],
  ["a long pattern", constrained(1, "a".repeat(10_001), "a"), "10000 characters"],
  ["a pattern with many classes", constrained(1, "\\d".repeat(4000), "a"), "200 character classes"],
  ["a pattern with many word boundaries", constrained(1, "\\b".repeat(100), "a"), "50 times"],
  ["a pattern that backtracks", constrained(1, "(?=a)(a+)+$", NEAR_MISS), "250 ms"],
  ["many patterns that backtrack", constrained(2000, "(?=a)(a+)+$", NEAR_MISS), "1000 ms"],
  ["a large pattern on a long text", constrained(1, "(?:.*a){1000}b", "a".repeat(3_000_000)), "250 ms"],
])("%s is refused, naming the limit", async (_name, template, limit) => {
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "big", template });
  expect(status).toBeOneOf([400, 413]);
  expect(json.error.message).toContain(`limit of ${limit}`);
});

test("a body that is too large is refused, naming the limit", async () => {
  const template = `${VERSION}#${"x".repeat(LIMITS.requestBytes)}`;
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "big", template });
  expect(status).toBeOneOf([400, 413]);
  expect(json.error.message).toMatch(/4 MB|4194304/);
});

test("a pattern without lookahead needs no backtracking, and each request has its own time", async () => {
  const { json } = await world.call("POST", "/validate", { template: constrained(50, "(a+)+$", NEAR_MISS) });
  expect(json.error.message).toContain("is invalid");
  expect(json.error.message).not.toContain("limit");
});

test("the docs list every limit with its value", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const units = { "": 1, " Mi": 2 ** 20, " MB": 2 ** 20, " days": 24 * 60 * 60 };
  const rows = page.matchAll(/^\| `(\w+)` \| ([\d,]+)( \w+|) \|/gm);
  const listed = Array.from(rows, ([, name, digits, unit]) => [name, Number(digits.replaceAll(",", "")) * units[unit]]);
  expect(Object.fromEntries(listed)).toEqual(LIMITS);
});
