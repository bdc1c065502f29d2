import { expect, test } from "vitest";
import { run } from "./harness.ts";

function output(expression, version = "rocky") {
  const template = `heat_template_version: ${version}
parameters:
  data: {type: json, default: {list: [a, b], none: null}}
  secret: {type: string, default: hunter2, hidden: true}
resources: {web: {type: T}}
outputs: {o: {value: ${expression}}}`;
  return run(template, { files: { "run.sh": "echo\r\n" } });
}

test.each([
  ["{get_param: [data, list, '-1']}", "b"],
  ["{get_param: [data, none]}", null],
  ["{get_param: [data, absent, 0]}", ""],
  ["{get_param: OS::stack_name}", "demo"],
  ["{get_resource: web}", "id of web"],
  ["{get_attr: [web, a, 0]}", ["web", "a", 0]],
  ["{get_attr: [web, a, 0]}", "web", "2013-05-23"],
  ["{get_attr: [web]}", "all of web"],
  ["{get_file: run.sh}", "echo\r\n"],
  ["{list_join: [',', [a, null], null, [{k: 1}]]}", 'a,,{"k": 1}'],
  ["{str_replace: {template: ab a b, params: {a: b, b: 1.0, ab: [true]}}}", "[true] b 1.0"],
  ["{str_replace: {template: x, params: {x: $&}}}", "$&"],
  ["{unheard_of: {get_resource: web}}", { unheard_of: "id of web" }],
  ["{get_param: data, other: 1}", { get_param: "data", other: 1 }],
])("%s gives %j", (expression, expected, version = "rocky") => {
  const { outputs, faults } = output(expression, version);
  expect({ outputs, faults }).toEqual({ outputs: { o: expected }, faults: [] });
});

test.each([
  ["{get_param: dta}", 'Did you mean "data"'],
  ["{get_param: {list_join: ['', [x, z]]}}", 'no parameter named "xz"'],
  ["{get_resource: data}", "It is a parameter"],
  ["{get_resource: {get_param: secret}}", "no resource named"],
  ["{get_resource: {get_attr: [web, a]}}", "before anything is created"],
  ["{get_file: run.s}", 'Did you mean "run.sh"'],
  ["{get_attr: [web]}", "[resource, attribute]", "2015-04-30"],
  ["{list_join: [',', [1]]}", "an integer"],
  ["{list_join: [',', {get_param: secret}]}", "must be a list"],
  ["{list_join: [',', [a], [b]]}", "2015-10-15", "2015-04-30"],
  ["{str_replace: {template: x, params: {x: []}}}", "2015-10-15", "2015-04-30"],
  ["{str_replace: {template: x}}", "template and params"],
  ["{'Fn::Join': [',', []]}", "Use list_join"],
])("%s is refused", (expression, cause, version = "rocky") => {
  const { faults, messages } = output(expression, version);
  expect(faults).toEqual([expect.stringMatching(/@6$/)]);
  expect(messages).toContain(cause);
  expect(messages).not.toContain("hunter2");
});

test("text that multiplies is stopped at the limit", () => {
  const grow = (inner) => `{str_replace: {template: ${"x".repeat(100)}, params: {x: ${inner}}}}`;
  expect(output(grow(grow(grow(grow("y"))))).faults).toEqual(["LimitExceeded@6"]);
});

test("parameters are read when an expression is evaluated", () => {
  expect(output("{list_join: ['', [{get_param: secret}]]}").read).toEqual(["secret"]);
});

test("a resource depends on what it names, outright, in a function or through a parameter", () => {
  const template = `heat_template_version: newton
parameters: {which: {type: string}, policy: {type: string, default: retain}}
resources:
  a: {type: T, external_id: vpc-1}
  b: {type: T}
  c: {type: T}
  d:
    type: T
    depends_on: a
    deletion_policy: {get_param: policy}
    properties: {x: {get_resource: {get_param: which}}}
    metadata: {y: {get_attr: [c, z]}}`;
  const { resources } = run(template, { parameters: { which: "b" } }).blueprint;
  expect(resources.get("a").externalId).toBe("vpc-1");
  expect(resources.get("d")).toMatchObject({ dependsOn: ["a", "b", "c"], deletionPolicy: "Retain", undecided: false });
  expect(run(template, { partial: true }).blueprint.resources.get("d").undecided).toBe(true);
});

test("every fault is reported in one pass, and none that merely follows from another", () => {
  const { faults, messages, blueprint } = run(`heat_template_version: 2015-10-15
conditions: {}
resources:
  a: {properties: {}}
  b:
    type: T
    depends_on: [a, aa]
    deletion_policy: retain
    properties:
      x: {get_resource: {get_param: absent}}
  c: {type: T, properties: []}
outputs:
  o: {description: none}`);
  expect(faults).toEqual([
    "UnknownKey@2",
    "MissingKey@4",
    "UnknownResource@7",
    "InvalidDeletionPolicy@8",
    "UnknownParameter@10",
    "WrongKind@11",
    "MissingKey@13",
  ]);
  expect(messages).toContain("needs heat_template_version 2016-10-14");
  expect(blueprint.resources.get("b").dependsOn).toEqual(["a"]);
});

test.each([
  ["", "MissingVersion@1"],
  ["- a", "WrongKind@1"],
  ["a: 1\nheat_template_verison: rocky", "MissingVersion@2"],
  ["heat_template_version: 2019-01-01", "UnknownVersion@1"],
])("%j is not a template", (text, fault) => expect(run(text)).toMatchObject({ program: undefined, faults: [fault] }));
