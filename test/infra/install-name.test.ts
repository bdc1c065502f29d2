import { App, Aws, NestedStack, Stack } from "aws-cdk-lib";
import { Construct } from "constructs";
import { expect, test } from "vitest";
import { installName } from "../../infra/install-name.ts";

const stackNamed = (stackName) => new Stack(new App(), "Test", { stackName });
const defaultIn = (scope, id = "Hearth") => installName(new Construct(scope, id), undefined);

test("the default name is the same in every release, since it is on all that an install owns", () => {
  expect(defaultIn(stackNamed("Test"))).toBe("Test-Hearth-8FA3643D");
});

test("the default name is a literal that differs with the stack and the path", () => {
  const stack = stackNamed("Test");
  const long = "a".repeat(60);
  const others = ["Te-st", `${long}b${long}`, `${long}c${long}`].map(stackNamed);
  const scopes = [stack, new NestedStack(stack, "Inner"), ...others];
  const names = [...scopes.map((scope) => defaultIn(scope)), defaultIn(stack, "Other")];
  expect(new Set(names).size).toBe(6);
  for (const name of names) expect(name).toMatch(/^[A-Za-z0-9-]{1,64}$/);
});

test("a given name is kept, with a warning if IAM cannot tell it from others", () => {
  const stack = stackNamed("Test");
  const warnings = ["blue-2", "blue/2", "b*", Aws.STACK_NAME].map((given, index) => {
    const scope = new Construct(stack, `Hearth${index}`);
    expect(installName(scope, given)).toBe(given);
    return scope.node.metadata.filter(({ type }) => type === "aws:cdk:warning").length;
  });
  expect(warnings).toEqual([0, 1, 1, 1]);
});
