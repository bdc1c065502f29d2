import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { history, resourcesOf } from "../support/history.ts";
import { attr, hot, outputs, ref, value } from "../support/templates.ts";
import { World } from "../support/world.ts";

let world: World;
let serial = 0;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const create = (template: object, extra: object = {}) => world.create(`stack${++serial}`, template, extra);
const refusal = async (template: object, extra: object = {}) => {
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "refused", template, ...extra });
  expect(status).toBe(400);
  return json.error;
};
const group = (count: number, resource_def: object, rest: object = {}) => ({
  type: "OS::Heat::ResourceGroup",
  properties: { count, resource_def, ...rest },
});
const echo = (type: string, rest: object = {}) =>
  hot({}, { parameters: { given: { type, ...rest } }, ...outputs({ result: { get_param: "given" } }) });

describe("a nested template", () => {
  test.each([
    ["string", 5, "5"],
    ["string", null, ""],
    ["number", "2.5", 2.5],
    ["boolean", "False", false],
    ["comma_delimited_list", ["a", "b,c", null], ["a", "b", "c", ""]],
    ["comma_delimited_list", [{ Name: "k", Value: 1 }], [".member.0.Name=k", ".member.0.Value=1"]],
    ["json", '{"k": 1}', { k: 1 }],
    ["json", null, {}],
  ])("takes a %s parameter from %j", async (type, given, result) => {
    const template = hot(
      { kid: { type: "kid.yaml", properties: { given } } },
      outputs({ result: attr("kid", "result") }),
    );
    expect((await create(template, { files: { "kid.yaml": echo(type) } })).outputs).toEqual({ result });
  });

  test("is a stack of its own in the API, and goes with its parent", async () => {
    const files = { "kid.yaml": hot({ leaf: value("x") }) };
    const template = hot(
      { kid: { type: "kid.yaml" } },
      outputs({ arn: ref("kid"), leaf: attr("kid", "resource.leaf.value") }),
    );
    const stack = await create(template, { files });
    const { kid, leaf } = await resourcesOf(world, stack.stack_name, "nested_depth=1");
    expect(leaf.parent_resource).toBe("kid");
    expect(stack.outputs).toEqual({
      leaf: "x",
      arn: expect.stringMatching(`^arn:openstack:heat::admin:stacks/.*/${kid.physical_resource_id}$`),
    });
    const nested = await world.call("GET", `/stacks/${kid.physical_resource_id}`);
    expect(nested.json.stack).toMatchObject({ parent: stack.id, stack_status: "CREATE_COMPLETE" });

    await world.remove(stack.stack_name);
    const events = await history(world, stack.stack_name, "&nested_depth=1");
    expect(events.indexOf("kid DELETE_COMPLETE")).toBeGreaterThan(events.indexOf("leaf DELETE_COMPLETE"));
  });

  test("reports a fault with its own file and the path to it", async () => {
    const files = {
      "mid.yaml": hot({ inner: { type: "kid.yaml" } }),
      "kid.yaml": "heat_template_version: rocky\nresources:\n  a: {type: Nope}",
    };
    const { diagnostics } = await refusal(hot({ outer: { type: "mid.yaml" } }), { files });
    expect(diagnostics).toMatchObject([{ code: "UnknownType", file: "kid.yaml", line: 3, path: ["outer", "inner"] }]);
  });

  test("gives the deepest cause of a failure, with its path", async () => {
    const files = { "kid.yaml": hot({ broken: { type: "OS::Heat::TestResource", properties: { fail: true } } }) };
    const stack = await create(hot({ pool: group(1, { type: "kid.yaml" }) }), { files });
    expect(stack.stack_status_reason).toMatch(
      /^Resource CREATE failed: resources\.pool\.resources\.0\.resources\.broken: Test/,
    );
    expect((await resourcesOf(world, stack.stack_name)).pool.resource_status_reason).toContain("broken");
  });

  test("keeps a secret secret on the way in and out", async () => {
    const template = hot(
      {
        password: { type: "OS::Heat::RandomString" },
        kid: { type: "kid.yaml", properties: { given: ref("password") } },
        copy: value(attr("kid", "result")),
      },
      outputs({ password: attr("copy", "value") }),
    );
    const stack = await create(template, { files: { "kid.yaml": echo("string") } });
    const { kid } = await resourcesOf(world, stack.stack_name);
    const paths = [
      "/resources?with_detail=1&nested_depth=2",
      "/resources/copy",
      "/resources/kid",
      "/resources/password",
    ];
    for (const path of paths) {
      expect((await world.call("GET", world.path(stack.stack_name) + path)).text).not.toContain(stack.outputs.password);
    }
    const nested = await world.call("GET", `/stacks/${kid.physical_resource_id}`);
    expect(nested.json.stack.parameters.given).toBe("******");
  });
});

describe("a group", () => {
  const members = (count: number, rest?: object) =>
    hot(
      { pool: group(count, value("n%index%"), rest) },
      outputs({ all: attr("pool", "value"), refs: attr("pool", "refs_map") }),
    );

  test("shrinks from the top, and skips the members that were removed by id", async () => {
    const { stack_name: name, outputs: before } = await create(members(4));
    const removal_policies = [{ resource_list: [before.refs[1]] }];
    expect((await world.update(name, members(2, { removal_policies }))).outputs.all).toEqual(["n0", "n2"]);
    const { outputs: after } = await world.update(name, members(3));
    expect(after.all).toEqual(["n0", "n2", "n3"]);
    expect(after.refs[2]).toBe(before.refs[2]);
  });

  test("tells a fault that all its members share once, under its own name", async () => {
    const { diagnostics } = await refusal(
      hot({ pool: group(50, { type: "OS::Heat::Value", properties: { value: 1, colour: "red" } }) }),
    );
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('"colour" of resource "pool"') }]);
  });

  test.each([
    ["a count of 10^8", group(1e8, value(1)), /10000 resources/],
    ["groups of groups", group(9000, group(9000, group(9000, value(1)))), /10000 resources/],
    ["large properties many times over", group(9000, value("x".repeat(100_000))), /characters/],
  ])("of %s is refused", async (_, pool, limit) => {
    expect((await refusal(hot({ pool }))).message).toMatch(limit);
  });
});

test("stacks nest ten deep and no deeper", async () => {
  const nest = (depth: number): object => (depth === 0 ? value(1) : group(1, nest(depth - 1)));
  expect((await create(hot({ top: nest(10) }))).stack_status).toBe("CREATE_COMPLETE");
  expect((await refusal(hot({ top: nest(11) }))).message).toContain("10 deep");
});

test("a chain deploys its members one after another", async () => {
  const properties = { resources: Array(2).fill("OS::Heat::TestResource"), resource_properties: { wait_secs: 5 } };
  const stack = await create(hot({ chain: { type: "OS::Heat::ResourceChain", properties } }));
  const events = (await history(world, stack.stack_name, "&nested_depth=1")).filter((event) => /^\d/.test(event));
  expect(events).toEqual(["0 CREATE_IN_PROGRESS", "0 CREATE_COMPLETE", "1 CREATE_IN_PROGRESS", "1 CREATE_COMPLETE"]);
});

test.each([
  [{ length: 40, sequence: "octdigits" }, /^[0-7]{40}$/],
  [{ length: 3, character_classes: [], character_sequences: [{ sequence: "é😀", min: 3 }] }, /^[é😀]{3}$/u],
  [
    { length: 4, character_classes: [{ class: "digits", min: 3 }], character_sequences: [{ sequence: "!" }] },
    /^\d*!\d*$/,
  ],
])("a random string with %j matches %s, and changes only with its properties", async (properties, shape) => {
  const template = (salt: string) =>
    hot(
      { secret: { type: "OS::Heat::RandomString", properties: { ...properties, salt } } },
      outputs({ text: ref("secret") }),
    );
  const { stack_name: name, outputs: first } = await create(template("a"));
  expect(first.text).toMatch(shape);
  expect((await world.update(name, template("a"))).outputs).toEqual(first);
  await world.update(name, template("b"));
  expect(await history(world, name)).toContain("secret DELETE_COMPLETE");
});

test("an immutable parameter cannot change, by a value or by falling back to its default", async () => {
  const template = echo("string", { default: "east", immutable: true });
  const { stack_name: name } = await create(template, { parameters: { given: "west" } });
  const { status, json } = await world.call("PUT", world.path(name), { template });
  expect([status, json.error.diagnostics[0].code]).toEqual([400, "ImmutableParameter"]);
  expect((await world.patch(name, {})).outputs).toEqual({ result: "west" });
});
