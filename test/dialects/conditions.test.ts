import { expect, test } from "vitest";
import { LIMITS } from "../../shared/limits.ts";
import { run } from "./harness.ts";

function template({ value = "1", conditions = "", resources = "", version = "wallaby" }) {
  return `heat_template_version: ${version}
parameters:
  open: {type: boolean}
  stage: {type: string, default: up}
  secret: {type: string, default: hunter2, hidden: true}
conditions: {up: true, down: false, maybe: {get_param: open}, ${conditions}}
resources: {web: {type: T}, db: {type: T}, spare: {type: T, condition: down}, ${resources}}
outputs: {o: {value: ${value}}}`;
}

const decided = (parts) => run(template(parts), { parameters: { open: true } });
const undecided = (parts) => run(template(parts), { partial: true });
const GONE = "{if: [down, x]}";

test.each([
  ["{equals: [1, 1.0]}", true],
  ["{equals: ['1', 1]}", false],
  ["{equals: [{not: up}, false]}", true],
  ["{not: {get_param: stage}}", false],
  ["{and: [up, maybe, true]}", true],
  ["{and: [down, undeclared]}", false],
  ["{or: [down, {not: up}]}", false],
  ["{or: [up, undeclared]}", true],
  ["{contains: [p, {get_param: stage}]}", true],
  ["{yaql: {expression: $.data.len() = 2, data: {get_param: stage}}}", true],
  ["null", true],
])("the condition %s is %j", (condition, expected) => {
  const { outputs, faults } = decided({ value: `{if: [${condition}, true, false]}` });
  expect({ outputs, faults }).toEqual({ outputs: { o: expected }, faults: [] });
});

test.each([
  ["{if: [up, a, {get_attr: 5}]}", "a"],
  ["{if: [down, {get_resource: spare}, b]}", "b"],
  [GONE, null],
  [`[a, ${GONE}, null, {k: {if: [up, ${GONE}, 1]}}]`, ["a", null, {}]],
  [`{list_join: [",", [a, ${GONE}, b]]}`, "a,b"],
  [`{str_split: [",", "a,b", ${GONE}]}`, ["a", "b"]],
  [`{contains: [${GONE}, [null]]}`, true],
  [`{yaql: {expression: $.data, data: ${GONE}}}`, null],
])("%s gives %j", (value, expected) => {
  const { outputs, faults } = decided({ value });
  expect({ outputs, faults }).toEqual({ outputs: { o: expected }, faults: [] });
});

test.each([
  [{ value: "{if: [dwn, 1, 2]}" }, "UnknownCondition@8", 'Did you mean "down"'],
  [{ value: "{if: [{get_param: secret}, 1, 2]}" }, "UnknownCondition@8", '"******"'],
  [{ value: "{if: [{or: [0, up]}, 1, 2]}" }, "InvalidCondition@8", "an integer"],
  [{ value: GONE, version: "rocky" }, "InvalidArgument@8", "2021-04-16"],
  [{ value: "{str_replace: {if: [up, {template: a, params: {}}, 1]}}" }, "InvalidArgument@8", "str_replace"],
  [{ value: "{get_attr: [spare, a]}" }, "DisabledResource@8", '"spare"'],
  [{ conditions: "c: up" }, "InvalidCondition@6", '"c" is a string'],
  [{ conditions: "c: {and: [up]}" }, "InvalidArgument@6", "two or more"],
  [{ conditions: "c: {not: {get_resource: web}}" }, "FunctionInCondition@6", "get_resource"],
  [{ conditions: "c: {yaql: {expression: x}}", version: "ocata" }, "FunctionInCondition@6", "2017-09-01"],
  [{ conditions: "c: {get_param: stage}", value: "{if: [c, 1, 2]}" }, "InvalidCondition@6", "gives a string"],
  [{ conditions: "c: {not: {get_param: nope}}", value: "{if: [c, 1, 2]}" }, "UnknownParameter@6", '"nope"'],
  [{ conditions: "a: {not: b}, b: {not: a}", value: "{if: [a, 1, 2]}" }, "ConditionCycle@6", '"a" needs "b" needs "a"'],
  [{ resources: "r: {type: T, condition: null}" }, "WrongKind@7", '"condition"'],
  [{ resources: "stage: {type: T}" }, "DuplicateName@7", '"stage"'],
  [{ resources: "r: {type: T, external_id: x, depends_on: web}" }, "ExternalDependency@7", '"web"'],
])("%j is refused, once", (parts, fault, cause) => {
  const { faults, messages } = decided(parts);
  expect(faults).toEqual([fault]);
  expect(messages).toContain(cause);
  expect(messages).not.toContain("hunter2");
});

test("a condition that is not used is not evaluated", () => {
  expect(decided({ conditions: "a: {not: a}, b: {get_param: nope}" }).faults).toEqual([]);
});

test("what is switched off is not checked and adds no dependency", () => {
  const { blueprint, faults, outputs } = decided({
    value: "{get_param: nope}, condition: down",
    resources: `broken: {type: T, condition: {not: up}, properties: {x: {get_resource: nope}}},
      r: {type: T, depends_on: spare, properties: {x: {if: [up, {get_resource: web}, {get_resource: db}]}}}`,
  });
  expect({ faults, outputs }).toEqual({ faults: [], outputs: { o: null } });
  expect([...blueprint.resources.keys()]).toEqual(["web", "db", "r"]);
  expect(blueprint.resources.get("r").dependsOn).toEqual(["web"]);
});

test("each stack of a template decides for itself", () => {
  const { program, problems } = decided({ value: "{if: [maybe, a, b]}" });
  const valueWhen = (open) => {
    const inputs = { values: new Map([["open", open]]), secret: new Set(), partial: false, stack: {} };
    return program.template.instantiate(inputs, problems).outputs[0].value.value;
  };
  expect([false, true].map(valueWhen)).toEqual(["b", "a"]);
});

test("under an unknown condition both branches count as dependencies, and neither is faulted", () => {
  const { blueprint, faults } = undecided({
    value: "{if: [{and: [maybe, undeclared]}, {get_resource: spare}, 1]}",
    resources: `r: {type: T, properties: {x: {if: [maybe, {get_resource: web}, [{get_resource: db}, {get_attr: 5}]]}}},
      optional: {type: T, condition: maybe, depends_on: [web, nope]}`,
  });
  expect(faults).toEqual([]);
  expect(blueprint.resources.get("r")).toMatchObject({ dependsOn: ["web", "db"], undecided: false });
  expect(blueprint.resources.get("optional")).toMatchObject({ dependsOn: ["web"], undecided: true });
});

test("an unknown operand does not hide an answer that holds either way", () => {
  const value = "[{if: [{and: [maybe, down]}, a, b]}, {if: [{or: [maybe, up]}, a, b]}]";
  expect(undecided({ value }).outputs).toEqual({ o: ["b", "a"] });
});

test("resources that need each other under opposite conditions form no cycle", () => {
  const { resources } = undecided({
    resources: `a: {type: T, depends_on: web, properties: {x: {if: [maybe, {get_resource: b}]}}},
      b: {type: T, properties: {x: {if: [maybe, 1, {get_resource: a}]}}}`,
  }).blueprint;
  expect([resources.get("a").dependsOn, resources.get("b").dependsOn]).toEqual([["web"], []]);
});

test("a chain of conditions is followed up to the limit", () => {
  const chain = (length) => ({
    conditions: `${Array.from({ length }, (_, i) => `c${i}: {and: [c${i + 1}, c${i + 1}]}`)}, c${length}: true`,
    value: "{if: [c0, a, b]}",
  });
  expect(decided(chain(LIMITS.conditionDepth)).outputs).toEqual({ o: "a" });
  expect(new Set(decided(chain(5000)).faults)).toEqual(new Set(["LimitExceeded@6"]));
});
