import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../shared/template/formats.ts";
import { parseJson, stringifyJson } from "../../shared/template/json.ts";
import { parsePythonNumber, toJsonText, toRepr, toText } from "../../shared/template/text.ts";
import { identical, toValue } from "../../shared/template/value.ts";
import { parseYaml } from "../../shared/template/yaml.ts";

const SEEDED = { seed: 7, numRuns: 300 };

function valuesOf(text, float) {
  const key = fc.oneof(text, fc.nat(20).map(String), fc.constant("__proto__"));
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.constant(null), fc.boolean(), fc.bigInt(), float, text),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map((entries) => new Map(entries)),
    ),
  })).value;
}

describe("Python's text", () => {
  test.each([
    [1, "1.0"],
    [-0, "-0.0"],
    [1e16, "1e+16"],
    [0.00001, "1e-05"],
    [0.0001, "0.0001"],
    [-Infinity, "-inf"],
    [["a", 1n, null, true], "['a', 1, None, True]"],
    [new Map([["k", "it's"]]), `{'k': "it's"}`],
    [["'\"\n\x7f\u00a0é\u200b"], String.raw`['\'"\n\x7f\xa0é\u200b']`],
  ])("of %s is %s", (value, text) => expect(toText(value)).toBe(text));

  test("JSON is ASCII, with keys in code point order", () => {
    const value = toValue({ "😀": [1, 2.5], "\uff21": "\x7f", 10: null, 9: NaN });
    expect(toJsonText(value)).toBe(String.raw`{"10": null, "9": NaN, "\uff21": "\u007f", "\ud83d\ude00": [1, 2.5]}`);
  });

  test("numbers are read by int(), then float()", () => {
    const texts = [" 8 ", "007", "+1_000", "1e3", "5.", "-Inf", "", "0x10", "1__0", "."];
    expect(texts.map(parsePythonNumber)).toEqual([8n, 7n, 1000n, 1000, 5, -Infinity, ...Array(4).fill(undefined)]);
  });

  test("every number survives its own text", () => {
    const number = fc.oneof(fc.bigInt(), fc.double());
    fc.assert(
      fc.property(number, (value) => Object.is(parsePythonNumber(toRepr(value)), value)),
      SEEDED,
    );
  });
});

describe("JSON", () => {
  test("keeps kinds and key order through a round trip", () => {
    const values = valuesOf(fc.string({ unit: "binary" }), fc.double({ noNaN: true }));
    const survives = (value, indent) => {
      const back = parseJson(stringifyJson([value], indent));
      return identical(back, [value]) && toRepr(back) === toRepr([value]);
    };
    fc.assert(fc.property(values, fc.nat(3), survives), SEEDED);
  });

  test("accepts exactly what JavaScript does, among texts without NaN or Infinity", () => {
    const tokens = fc.constantFrom(...'{}[],:-.e01 \n\\"', '"a"', "null", "true");
    const accepts = (parse, text) => {
      try {
        parse(text);
        return true;
      } catch {
        return false;
      }
    };
    const agrees = (text) => accepts(parseJson, text) === accepts(JSON.parse, text);
    fc.assert(fc.property(fc.string({ unit: tokens, maxLength: 6 }), agrees), { ...SEEDED, numRuns: 3000 });
  });

  test("writes plain data mixed with values", () => {
    const data = { count: 1, skipped: undefined, value: new Map([["f", 1]]), list: [2n ** 64n, NaN, undefined] };
    expect(stringifyJson(data)).toBe('{"count":1,"value":{"f":1.0},"list":[18446744073709551616,null,null]}');
  });

  test("refuses deep nesting and endless integers", () => {
    expect(() => parseJson("[".repeat(100_000))).toThrow("limit of 100 levels");
    expect(() => parseJson("1".repeat(5000))).toThrow("limit of 4300 digits");
  });
});

describe("YAML", () => {
  test("reads the flow style as JSON does", () => {
    const values = valuesOf(
      fc.string({ unit: "grapheme-ascii" }),
      fc.integer().map((whole) => whole / 8),
    );
    const agrees = (value) => toRepr(parseYaml(stringifyJson([value], 2))) === toRepr([value]);
    fc.assert(fc.property(values, agrees), SEEDED);
  });

  test("reads an integer in every notation", () => {
    const notations = (n) => [
      `0${n.toString(8)}`,
      `0x${n.toString(16)}`,
      `0b${n.toString(2)}`,
      `${n / 60n}:${n % 60n}`,
    ];
    const agrees = (n) => notations(n).every((text) => parseYaml(text) === n && parseYaml(`-${text}`) === -n);
    fc.assert(fc.property(fc.bigInt({ min: 60n, max: 2n ** 80n }), agrees), SEEDED);
  });
});

test.each([
  ["ip_addr", ["10.0.0.1", "2001:db8::1"], ["10.0.0.256", "10.1", "010.0.0.1", " 10.0.0.1", "fe80::1%eth0"]],
  ["net_cidr", ["10.0.0.0/8", "::/0"], ["10.0.0.0", "10.0.0.0/33", "10/8"]],
  ["ip_or_cidr", ["10.0.0.1", "10.0.0.0/8"], ["host", "10.0.0.0/"]],
  ["mac_addr", ["fa:16:3e:00:00:01", "FA-16-3E-00-00-01", "fa16.3e00.0001"], ["fa:16:3e:00:00", "fa:16-3e:00:00:01"]],
])("the format %s", (name, good, bad) => {
  expect([...good, ...bad].filter(FORMATS.get(name))).toEqual(bad);
});
