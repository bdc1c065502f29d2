import { afterAll, beforeAll, expect, test } from "vitest";
import { TOKEN, World } from "../support/world.ts";

const TEMPLATE = `heat_template_version: 2018-08-31
description: Two values
parameters:
  word: {type: string}
  key: {type: string, hidden: true, default: sesame}
resources:
  first: {type: OS::Heat::Value, properties: {value: {get_param: word}}}
  second: {type: OS::Heat::Value, depends_on: first, properties: {value: {get_param: key}}}
outputs:
  said: {value: {get_attr: [first, value]}}
`;
const parameters = { word: "café" };

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

test("a stack is created, read and deleted", async () => {
  const options = { parameters, tags: "a,b", timeout_mins: "7", disable_rollback: "False" };
  const stack = await world.create("life", TEMPLATE, options);
  expect(stack).toMatchObject({ stack_status: "CREATE_COMPLETE", outputs: { said: "café" }, tags: ["a", "b"] });
  expect(stack).toMatchObject({ timeout_mins: 7, disable_rollback: false, parameters: { key: "******" } });
  const again = await world.call("POST", "/stacks", { stack_name: "life", template: TEMPLATE, parameters });
  expect([again.status, again.json.error.type]).toEqual([409, "StackExists"]);

  const { json, text } = await world.call("GET", "/stacks/life/resources?with_detail=True");
  expect(json.resources).toMatchObject([
    { resource_name: "first", required_by: ["second"] },
    { resource_name: "second" },
  ]);
  expect(text).not.toContain("sesame");

  expect((await world.remove("life")).stack_status).toBe("DELETE_COMPLETE");
  expect((await world.call("GET", "/stacks/life")).status).toBe(404);
  expect((await world.call("DELETE", world.path("life"))).status).toBe(404);
  expect((await world.call("GET", `/stacks/${stack.id}/resources`)).json.resources).toEqual([]);
  expect((await world.call("GET", `/stacks/${stack.id}/events?limit=1`)).json.events).toMatchObject([
    { resource_name: "life", physical_resource_id: stack.id, resource_status: "DELETE_COMPLETE" },
  ]);
});

test("a template sent as an object keeps its numbers and key order", async () => {
  const value = '{"2":1.0,"1":18446744073709551616}';
  const template = `{"heat_template_version":"2018-08-31","outputs":{"exact":{"value":${value}}}}`;
  const body = `{"stack_name":"exact","template":${template}}`;
  const response = await fetch(`${world.endpoint}/stacks`, {
    method: "POST",
    headers: { "x-auth-token": TOKEN },
    body,
  });
  const { stack, diagnostics } = await response.json();
  expect([response.status, response.headers.get("location"), diagnostics]).toEqual([201, stack.links[0].href, []]);
  await world.settle("exact");
  expect((await world.call("GET", "/stacks/exact")).text).toContain(value);
});

test.each(["/stacks", "/validate"])("POST %s names the file and line of a fault", async (path) => {
  const template = TEMPLATE.replace("depends_on: first", "depends_on: ghost");
  const { status, json } = await world.call("POST", path, {
    stack_name: "bad",
    template,
    template_name: "t.yaml",
    parameters,
  });
  expect([status, json.error.type]).toEqual([400, "StackValidationFailed"]);
  expect(json.error.message).toMatch(/^t\.yaml:8:\d+: .*ghost/);
  expect(json.error.diagnostics).toMatchObject([{ severity: "error", file: "t.yaml", line: 8 }]);
  expect((await world.call("GET", "/stacks/bad")).status).toBe(404);
});

test("validation needs no parameter values, and hides the hidden", async () => {
  const environment = { parameter_defaults: { key: "sesame" } };
  const { json, text } = await world.call("POST", "/validate", { template: TEMPLATE, environment });
  expect(json).toMatchObject({
    Description: "Two values",
    Parameters: { word: { Type: "String", NoEcho: "false" }, key: { NoEcho: "true", Default: "******" } },
    resources: ["first", "second"],
  });
  expect(text).not.toContain("sesame");
});
