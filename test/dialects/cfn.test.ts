import { expect, test } from "vitest";
import { programView } from "../../functions/api/views/program.ts";
import { referencedFiles } from "../../shared/dialects/references.ts";
import { stringifyJson } from "../../shared/template/json.ts";
import { run } from "./harness.ts";

const AWS = "AWSTemplateFormatVersion: 2010-09-09";

function output(value, options) {
  const template = `${AWS}
Mappings: {Sizes: {west: {count: 2, big: true}}}
Parameters: {Side: {Type: String, Default: west}, Secret: {Type: String, Default: hunter2, NoEcho: "TRUE"}}
Conditions: {West: {Fn::Equals: [{Ref: Side}, west]}, East: {Fn::Not: [West]}}
Resources: {Web: {Type: T}, Spare: {Type: T, Condition: East}}
Outputs: {o: {Value: ${value}}}`;
  return run(template, options);
}

test.each([
  ["{Ref: Side}", "west"],
  ["{Ref: Web}", "id of Web"],
  ["{Ref: AWS::Region}", "us-east-1"],
  ["{Ref: AWS::StackId}", "arn:openstack:heat::team:stacks/demo/stack-id"],
  ["{Fn::GetAtt: [Web, ip]}", ["Web", "ip"]],
  ["{Fn::FindInMap: [Sizes, {Ref: Side}, count]}", 2],
  ["{Fn::If: [{Fn::Or: [East, {Fn::FindInMap: [Sizes, west, big]}]}, a, b]}", "a"],
  ["{Fn::If: [{Fn::And: [West, East]}, {Ref: Spare}, b]}", "b"],
])("%s gives %j", (value, expected) => {
  const { outputs, faults, program } = output(value);
  expect({ outputs, faults }).toEqual({ outputs: { o: expected }, faults: [] });
  expect(program.template.dialect).toBe("cfn");
});

test.each([
  ["{Ref: Wep}", 'Did you mean "Web"'],
  ["{Ref: OS::stack_name}", "no resource or parameter"],
  ["{Ref: [Side]}", "must be a string"],
  ["{Ref: Spare}", "its condition is false"],
  ["{Fn::GetAtt: [Web, ip, 0]}", "list of two"],
  ["{Fn::FindInMap: [Sizes, wst, count]}", 'Mappings.Sizes has no key "wst". Did you mean "west"'],
  ["{Fn::FindInMap: [Sizes, {Ref: Secret}, count]}", '"******"'],
  ["{Fn::If: [{Fn::Not: West}, 1, 2]}", "[condition]"],
  ["{Fn::If: [{Fn::Not: [{Condition: West}]}, 1, 2]}", "name by itself"],
  ["{Fn::If: [{Fn::Equals: [{Ref: Web}, 1]}, 1, 2]}", "no condition can use"],
])("%s is refused", (value, cause) => {
  const { faults, messages } = output(value);
  expect(faults).toEqual([expect.stringMatching(/@6$/)]);
  expect(messages).toContain(cause);
  expect(messages).not.toContain("hunter2");
});

test("zones are asked for only by a call that counts", () => {
  const needsZones = (side) =>
    run(
      `${AWS}
Parameters: {Wide: {Type: Boolean}}
Resources: {Web: {Type: T, Properties: {zones: {Fn::If: [{Ref: Wide}, {Fn::GetAZs: ""}, []]}}}}`,
      { parameters: { Wide: side } },
    ).blueprint.needsZones;
  expect([true, false].map(needsZones)).toEqual([true, false]);
});

test("resource keys have CFN's spelling, and others have no effect", () => {
  const { blueprint, faults, messages } = run(`HeatTemplateFormatVersion: 2012-12-12
Resources:
  A: {Type: T}
  B: {Type: T, DependsOn: A, DeletionPolicy: Retain, Condition: Never}`);
  expect(blueprint.resources.get("B")).toMatchObject({ dependsOn: ["A"], deletionPolicy: "Retain", undecided: false });
  expect(faults).toEqual(["IgnoredKey@4"]);
  expect(messages).toContain("It needs AWSTemplateFormatVersion 2010-09-09.");
});

test.each([
  ["Type: String, Default: abc, MaxLength: '2', ConstraintDescription: Keep it short.", "Keep it short."],
  ["Type: Number, Default: 0, MinValue: 1", "at least 1"],
  ["Type: String, Default: a, AllowedValues: [b]", "allowed values"],
  ["Type: String, Default: a, AllowedPattern: b+", "b+"],
  ["Type: String, Default: a, MinLength: 1.0", "MinLength constraint"],
  ["Type: string", 'Did you mean "String"'],
])("the parameter {%s} is refused", (body, cause) => {
  const { faults, messages } = run(`${AWS}\nParameters: {P: {${body}}}\nOutputs: {o: {Value: 1}}`);
  expect(faults).toEqual([expect.stringMatching(/@2$/)]);
  expect(messages).toContain(cause);
});

test("a template has one version", () => {
  expect(run(`heat_template_version: rocky\n${AWS}`).faults).toEqual(["AmbiguousVersion@2"]);
});

test("the packer finds a Type that names a file, in CFN only", () => {
  const body = "\nResources: {A: {Type: child.yaml}}";
  expect(referencedFiles(AWS + body, "dir/main.yaml", "template")).toEqual([
    { key: "dir/child.yaml", role: "template" },
  ]);
  expect(referencedFiles(`heat_template_version: rocky${body}`, "main.yaml", "template")).toEqual([]);
});

test("validation shows the same parameter alike in both dialects", () => {
  const shown = (template) => JSON.parse(stringifyJson(programView(run(template).program).Parameters)).p;
  const cfn = shown(`${AWS}
Parameters: {p: {Type: Number, Label: Size, Default: 2, MinValue: "1", AllowedValues: [2], ConstraintDescription: Two.}}`);
  const hot = shown(`heat_template_version: rocky
parameters:
  p: {type: number, label: Size, default: 2, tags: [t], constraints: [{range: {min: 1}, description: Two.}, {allowed_values: [2], description: Two.}]}`);
  expect(cfn).toEqual({
    ...{ Type: "Number", Label: "Size", Description: "", NoEcho: "false", Default: 2 },
    ...{ MinValue: 1, AllowedValues: [2], ConstraintDescription: "Two. Two." },
  });
  expect(hot).toEqual({ ...cfn, Tags: ["t"] });
});
