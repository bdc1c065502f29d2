import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { equalityKey } from "../../shared/dialects/heat/functions/equality-key.ts";
import { LIMITS } from "../../shared/limits.ts";
import { sizeBudget } from "../../shared/template/budget.ts";
import { evaluate } from "../../shared/template/expression.ts";
import { toRepr } from "../../shared/template/text.ts";
import { UNKNOWN } from "../../shared/template/unknown.ts";
import { equals } from "../../shared/template/value.ts";
import { run } from "./harness.ts";

const OLDEST = "2013-05-23";

function output(expression, version = "wallaby", p = {}) {
  const template = `heat_template_version: ${version}
parameters: {p: {type: json, hidden: true}}
resources: {r: {type: OS::Heat::None}}
outputs:
  o:
    value: ${expression}`;
  return run(template, { parameters: { p } });
}

/** The output as a function of its scope. */
function compiled(expression, version?) {
  const { value } = output(expression, version).blueprint.outputs[0];
  return (scope) => evaluate(value, scope);
}

describe("values, as Python writes them", () => {
  test.each([
    ["{str_replace_strict: {template: $a $ab, params: {$a: $ab, $ab: [1.0]}}}", "'$ab [1.0]'"],
    ["{str_replace_vstrict: {template: a b, params: {a: 0, b: false}}}", "'0 False'"],
    ["{str_split: [',', 'a,,b']}", "['a', '', 'b']"],
    ['{str_split: [null, " a\\x1cb\\u00a0c\\ufeff "]}', "['a', 'b', 'c\\ufeff']"],
    ["{str_split: [',', 'a,b', ' -1 ']}", "'b'"],
    ["{str_split: [',', 'a,b', 1.7, ignored]}", "'b'"],
    ["{str_split: [7, null, 9]}", "None"],
    ["{repeat: {for_each: {X: [a, b], Y: {c: 1, d: 2}}, template: XY}}", "['ac', 'ad', 'bc', 'bd']"],
    ["{repeat: {for_each: {X: [Y], Y: [$&]}, template: {X: [Y, 1]}}}", "[{'$&': ['$&', 1]}]"],
    ["{repeat: {for_each: {X: [a, b], Y: [c, d]}, template: XY, permutations: false}}", "['ac', 'bd']"],
    ["{repeat: {for_each: {X: [a], Y: null}, template: X, permutations: false}}", "[]"],
    ["{repeat: {for_each: {X: [1, 2]}, template: 7}}", "[7, 7]"],
    ["{repeat: {for_each: {'': ['-']}, template: [a😀, '']}}", "[['-a-😀-', '-']]"],
    ["{repeat: {for_each: {X: [a], Y: [c, d]}, template: XY, permutations: false}}", "['ac', 'ad']", "ocata"],
    ["{digest: [MD5, abc]}", "'900150983cd24fb0d6963f7d28e17f72'"],
    ["{digest: [SHA512_224, a]}", "'d5cdb9ccc769a5121d4175f2bfdd13d6310e0d3d361ea75d82108327'"],
    ["{digest: [md5, é]}", "'3406877694691ddd1dfb0aca54681407'"],
    ["{digest: [sha3_224, '']}", "'6b4e03423667dbb73b6e15454f0eb1abd4597f9a1b078e3f5b5a6bc7'"],
    ["{map_merge: [{b: 1, '1': {x: 1}}, null, {__proto__: 3, '1': {}}]}", "{'b': 1, '1': {}, '__proto__': 3}"],
    ["{map_merge: {get_param: [p, missing]}}", "{}"],
    ["{map_replace: [{a: x, b: 1}, {keys: {a: c, b: null}, values: {x: null, '1': y}}]}", "{'c': None, 'b': 1}"],
    ["{map_replace: [{a: x}, {keys: {a: true}}]}", "{'true': 'x'}"],
    ["{filter: [[1, {a: 0, b: 2}], [true, 1.0, '1', {b: 2, a: false}, null]]}", "['1', None]"],
    ["{filter: [text, 0]}", "0"],
    ["{filter: ['', [a]]}", "['a']"],
    ["{contains: [1, [true]]}", "True"],
    ["{contains: ['1', [1]]}", "False"],
    ["{contains: [bc, abcd]}", "True"],
    ["{list_concat: [[a, [b]], null, [a]]}", "['a', ['b'], 'a']"],
    ["{list_concat_unique: [[1.0, '1', [0]], [1, true, [false]]]}", "[1.0, '1', [0]]"],
    ["{make_url: {scheme: http, username: a/b, host: '::1', port: '80', path: a b}}", "'http://a%2Fb@[::1]:80/a%20b'"],
    ["{make_url: {host: '[::1]', query: {z: a b/+*, a: true}, fragment: é}}", "'//[::1]?z=a+b/%2B%2A&a=True#%C3%A9'"],
    ["{make_url: {scheme: file, path: p}}", "'file:///p'"],
    ["{make_url: {scheme: custom, path: /p}}", "'custom:/p'"],
    ["{Fn::Join: ['-', [a, null, b]]}", "'a--b'", OLDEST],
    ["{Fn::Split: [', ', 'a, b']}", "['a', 'b']", OLDEST],
    ["{Fn::Select: ['-1', '[1, 2.0]']}", "2.0", OLDEST],
    ["{Fn::Select: [2, [a]]}", "''", OLDEST],
    ["{Fn::Select: [k, {k: null}]}", "None", OLDEST],
    ["{Fn::Select: [[], '']}", "''", OLDEST],
    ["{Fn::Replace: [{a: b, b: 1.0}, ab]}", "'b1.0'", OLDEST],
    ["{Fn::Base64: text}", "'text'", OLDEST],
    [
      "{Fn::MemberListToMap: [K, V, [.member.10.K=z, .member.10.V=a=b, .member.2.K=y, .member.02.V=, .member.3.K=x, o=p]]}",
      "{'y': '', 'z': 'a=b'}",
      OLDEST,
    ],
  ])("%s", (expression, expected, version?) => {
    const { values, messages } = output(expression, version);
    expect(messages).toBe("");
    expect(toRepr(values.get("o"))).toBe(expected);
  });

  test("a facade gives the part that is named", () => {
    expect(output("{resource_facade: metadata}").outputs.o).toBe("the metadata");
    expect(output("{Fn::ResourceFacade: UpdatePolicy}", OLDEST).outputs.o).toBe("the update_policy");
  });

  test("values share a key exactly when they are equal", () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(null, true, false, 0n, 1n, -0, 1, 1.5, 1e21, 10n ** 21n, "1", "null", "", '","'),
        fc.array(tie("value"), { maxLength: 2 }),
        fc.array(fc.tuple(fc.constantFrom("a", "b"), tie("value")), { maxLength: 2 }).map((pairs) => new Map(pairs)),
      ),
    }));
    const agrees = fc.property(value, value, (a, b) => (equalityKey(a) === equalityKey(b)) === equals(a, b));
    fc.assert(agrees, { seed: 1, numRuns: 3000 });
  });
});

describe("refusals", () => {
  test.each([
    ["{str_replace_strict: {template: $ab, params: {$a: 1, $ab: 2}}}", 'nothing in the template: "$a".'],
    ["{str_replace_vstrict: {template: a b, params: {a: [], b: null}}}", 'empty: "a", "b".'],
    ["{str_split: ['', a]}", "delimiter is empty"],
    ["{str_split: [',', a, 1]}", "out of range"],
    ["{str_split: [',', a, '0.0']}", "must be an integer"],
    ["{repeat: {for_each: {X: [1]}, template: a}}", "must be a string"],
    ["{repeat: {for_each: {}, template: a}}", "at least one"],
    ["{repeat: {for_each: {X: {a: 1}}, template: a}}", '"X" in for_each must be a list,', "2016-04-08"],
    ["{repeat: {for_each: {X: [a], Y: []}, template: a, permutations: false}}", "equal length"],
    ["{digest: [crc, a]}", 'no algorithm "crc"'],
    ["{digest: [BLAKE2S, a]}", 'no algorithm "BLAKE2S"'],
    ["{get_attr: [r, a, []]}", "key or index"],
    ["{digest: [md5, ā]}", "Latin-1"],
    ["{map_merge: [{}, '']}", "must be a map"],
    ["{map_replace: [{a: 1, b: 2}, {keys: {a: b, b: a}}]}", '"b" is already'],
    ["{map_replace: [{a: 1, b: 2}, {keys: {a: c, b: c}}]}", '"c" is given to two'],
    ["{filter: [a, [a]]}", "must be a list"],
    ["{contains: [a, {a: 1}]}", "list or string"],
    ["{list_concat: [a]}", "must be a list"],
    ['{make_url: {path: "\\ud800"}}', "surrogate"],
    ["{Fn::Select: [0, text]}", "JSON", OLDEST],
    ["{Fn::Replace: [{a: []}, a]}", "string or number", OLDEST],
    ["{Fn::Base64: 1}", "must be a string", OLDEST],
    ["{Fn::MemberListToMap: [K, V, [a]]}", 'no "="', OLDEST],
  ])("%s", (expression, reason, version?) => {
    const { faults, messages } = output(expression, version);
    expect(faults).toEqual(["InvalidArgument@6"]);
    expect(messages).toContain(`${expression.slice(1, expression.indexOf(" "))} `);
    expect(messages).toContain(reason);
  });

  test.each([
    ["{str_split: [LATER]}"],
    ["{repeat: {for_each: [LATER], template: a}}"],
    ["{repeat: {for_each: {}, template: a, permutations: LATER}}"],
    ["{digest: [md5, LATER, a]}"],
    ["{map_merge: {a: LATER}}"],
    ["{map_replace: [LATER]}"],
    ["{filter: LATER}"],
    ["{contains: [LATER]}"],
    ["{list_concat: {a: LATER}}"],
    ["{make_url: {hots: LATER}}"],
    ["{make_url: {host: LATER, port: 65536}}"],
    ["{make_url: {host: [LATER]}}"],
    ["{resource_facade: LATER}"],
    ["{Fn::Join: [LATER]}", OLDEST],
    ["{Fn::Split: [LATER, a]}", OLDEST],
    ["{Fn::Replace: [a, LATER]}", OLDEST],
    ["{Fn::MemberListToMap: [LATER, V, []]}", OLDEST],
  ])("the shape of %s is refused before the attribute exists", (expression, version?) => {
    const template = expression.replace("LATER", "{get_attr: [r, a]}");
    expect(output(template, version).faults).toEqual(["InvalidArgument@6"]);
    expect(compiled(template, version)({})).toBe(UNKNOWN);
  });

  test.each([
    "{str_replace_strict: {template: a, params: {get_param: p}}}",
    "{str_replace_vstrict: {template: a, params: {get_param: p}}}",
    "{map_replace: [{get_param: p}, {keys: {get_param: p}}]}",
    "{map_replace: [{}, {get_param: p}]}",
    "{repeat: {for_each: {get_param: p}, template: a}}",
    "{digest: [{get_param: [p, k]}, a]}",
  ])("%s does not quote what it computed", (expression) => {
    const { messages } = output(expression, "wallaby", { hunter2: "", k: "hunter2" });
    expect(messages).toContain("******");
    expect(messages).not.toContain("hunter2");
  });
});

describe("budgets", () => {
  const names = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
  const p = { few: names(100), many: names(30_000), text: "x".repeat(100_000) };
  const [few, many, text] = Object.keys(p).map((key) => `{get_param: [p, ${key}]}`);
  const repeat = (template) => `{repeat: {for_each: {X: ${few}}, template: ${template}}}`;

  test.each([
    ["a product", `{repeat: {for_each: {X: ${many}, Y: ${many}}, template: a}}`, LIMITS.repeatItems],
    ["nested repeats", repeat(repeat(repeat(repeat("0")))), LIMITS.expressionBytes],
    ["rescanning", `{repeat: {for_each: {X: [${text}], x: [${text}]}, template: X}}`, LIMITS.textCharacters],
    ["a growing string", `{str_replace: {template: ${text}, params: {x: ${text}}}}`, LIMITS.textCharacters],
    ["one value many times", `[${Array(400).fill(text)}]`, LIMITS.expressionBytes],
    ["a long search", `{str_replace: {template: ${text}, params: {${names(3000)}}}}`, LIMITS.searchedCharacters],
  ])("%s is refused, naming the limit", (_, expression, limit) => {
    const { faults, messages } = output(expression, "wallaby", p);
    expect(faults).toEqual(["LimitExceeded@6"]);
    expect(messages).toContain(`limit of ${limit} `);
  });

  test("a value that doubles through sharing counts as if written out", () => {
    const doubled = names(60).reduce((value) => [value, value], "x");
    expect(() => compiled("{get_attr: [r, a]}")({ attribute: () => doubled })).toThrow(/^get_attr: .* limit of/);
  });

  test("a value cannot be nested without end", () => {
    const deep = names(LIMITS.documentDepth + 1).reduce((value) => [value], "x");
    expect(() => sizeBudget().spendOn(deep)).toThrow("nested deeper");
  });

  test("long lists are filtered and made unique", () => {
    const expression = `{filter: [${many}, {list_concat_unique: [${many}, [last], ${many}]}]}`;
    expect(output(expression, "wallaby", p).outputs.o).toEqual(["last"]);
  });
});
