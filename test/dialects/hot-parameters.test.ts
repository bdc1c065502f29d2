import { expect, test } from "vitest";
import { toRepr } from "../../shared/template/text.ts";
import { UNKNOWN, unknown } from "../../shared/template/unknown.ts";
import { run } from "./harness.ts";

function bind(schema, value, options = {}) {
  const result = run(`heat_template_version: rocky\nparameters:\n  p: {${schema}}`, {
    values: { p: value },
    ...options,
  });
  return { ...result, value: result.blueprint.parameters.get("p") };
}

test.each([
  ["string", [1, true], "'[1, True]'"],
  ["number", " 1e3 ", "1000.0"],
  ["boolean", " Y ", "True"],
  ["comma_delimited_list", "a, b", "['a', ' b']"],
  ["comma_delimited_list", "", "[]"],
  ["comma_delimited_list", [1, null], "['1', 'None']"],
  ["json", '{"b": 1.0, "1": 1}', "{'b': 1.0, '1': 1}"],
])("%s converts %j", (type, given, expected) => expect(toRepr(bind(`type: ${type}`, given).value)).toBe(expected));

test.each([
  ["number", "0x10"],
  ["boolean", "maybe"],
  ["comma_delimited_list", 5],
  ["json", "{"],
])("%s refuses %j", (type, given) => {
  expect(bind(`type: ${type}`, given)).toMatchObject({ faults: ["InvalidParameter@3"], value: UNKNOWN });
});

test.each([
  ["number", "range: {min: '1', max: 2.5}", 1, 3],
  ["number", "modulo: {step: 2, offset: 1}", -3, 4],
  ["string", "length: {max: 1}", "😀", "ab"],
  ["json", "length: {min: 1}", { a: 1 }, {}],
  ["number", "allowed_values: ['1', 2]", "1.0", 3],
  ["comma_delimited_list", "allowed_values: [a, 1]", "a,a", "a,1"],
  ["string", "allowed_pattern: a|ab", "a", "ab"],
])("%s with %s", (type, constraint, good, bad) => {
  const schema = `type: ${type}, constraints: [{${constraint}}]`;
  expect(bind(schema, good).faults).toEqual([]);
  expect(bind(schema, bad).faults).toEqual(["ConstraintViolated@3"]);
});

test.each([
  ["type: strng", 'Did you mean "string"'],
  ["type: string, defualt: a", 'Did you mean "default"'],
  ["type: string, constraints: [{range: {min: 1}}]", "does not apply"],
  ["type: number, constraints: [{range: {}}]", "needs a min"],
  ["type: number, constraints: [{modulo: {step: 2, offset: -1}}]", "same sign"],
  ["type: number, default: 9, constraints: [{range: {max: 5}, description: Keep it small.}]", "Keep it small."],
])("the declaration {%s} is refused", (schema, cause) => expect(bind(schema, 1).messages).toContain(cause));

test("no message quotes a hidden or secret value", () => {
  const schema = "type: string, constraints: [{length: {max: 2}}]";
  expect(bind(schema, "hunter2").messages).toContain("hunter2");
  for (const { messages } of [bind(`${schema}, hidden: true`, "hunter2"), bind(schema, "hunter2", { secret: ["p"] })]) {
    expect(messages).toContain("length");
    expect(messages).not.toContain("hunter2");
  }
});

test("unknowns pass every check unchanged", () => {
  const id = unknown("net");
  for (const type of ["string", "comma_delimited_list", "json"]) {
    expect(bind(`type: ${type}, constraints: [{length: {max: 0}}]`, id)).toMatchObject({ value: id, faults: [] });
  }
  expect(bind("type: comma_delimited_list", [id, 1]).value).toEqual([id, "1"]);
  expect(bind("type: string", [id]).value).toBe(UNKNOWN);
});

test("a missing value is a fault, except when validating", () => {
  expect(bind("type: string", null).faults).toEqual(["MissingParameter@3"]);
  expect(bind("type: string", null, { partial: true })).toMatchObject({ value: UNKNOWN, faults: [] });
});

test("custom constraints are handed on by name", () => {
  const { program } = bind("type: string, constraints: [{custom_constraint: nova.flavor}]", "m1.small");
  expect(program.template.parameters.get("p").customConstraints).toMatchObject([{ name: "nova.flavor" }]);
});

test("groups name declared parameters, once each", () => {
  const { faults } = run(`heat_template_version: rocky
parameters: {a: {type: string, default: x}}
parameter_groups:
- parameters: [a, b]
- parameters: [a]
- label: empty`);
  expect(faults).toEqual(["UnknownParameter@4", "InvalidParameterGroup@5", "InvalidParameterGroup@6"]);
});
