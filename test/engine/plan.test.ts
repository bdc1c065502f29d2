import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/runs.ts";
import { attr, hot, outputs, ref, server, value, web, webResources } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

interface Entry {
  path: string[];
  changes: object[];
  data_lost: string[];
  notes: string[];
}

async function preview(
  world: World,
  name: string,
  template: object,
  extra: object = {},
): Promise<Record<string, Entry[]>> {
  const reply = await world.call("PUT", `${world.path(name)}/preview?show_nested=true`, { template, ...extra });
  expect(reply.status, reply.text).toBe(200);
  return reply.json.resource_changes;
}

const names = (entries: Entry[] = []) => entries.map(({ path }) => path.join("/")).sort();

test("a plan names the property that forces a replacement, what is known later and the data that goes", async () => {
  const world = await startWorld();
  const template = (user_data: string) =>
    hot(
      {
        ...webResources(),
        server: server({ networks: [{ port: ref("port") }], name: user_data, user_data }),
        id: value(ref("server")),
      },
      outputs({ id: ref("server") }),
    );
  const { outputs: before } = await world.create("web", template("one"));
  const calls = world.sandbox.calls.length;
  const { replaced, updated } = await preview(world, "web", template("two"));
  expect(replaced).toMatchObject([
    {
      path: ["server"],
      changes: [
        { property: "name", before: "one", after: "two", forces_replacement: false },
        { property: "user_data", before: "one", after: "two", forces_replacement: true },
      ],
      data_lost: [`the root disk of instance ${before.id}`],
    },
  ]);
  expect(updated).toMatchObject([
    { path: ["id"], changes: [{ property: "value", before: before.id, known_later: true }] },
  ]);
  expect(world.sandbox.calls.slice(calls).filter(({ action }) => !/^(Describe|Get)/.test(action))).toEqual([]);

  const refused = await world.call("PUT", world.path("web"), { template: template("two"), destroy_data: false });
  expect(refused.json.error.diagnostics[0]).toMatchObject({
    code: "DataLoss",
    message: expect.stringContaining(before.id),
  });
});

test("a plan shows that a secret changes, but not what to", async () => {
  const world = await startWorld();
  const template = hot(
    { copy: value({ list_join: ["-", ["x", { get_param: "key" }]] }) },
    { parameters: { key: { type: "string", hidden: true } } },
  );
  await world.create("one", template, { parameters: { key: "old-secret" } });
  const plan = await preview(world, "one", template, { parameters: { key: "new-secret" } });
  expect(names(plan.updated)).toEqual(["copy"]);
  expect(JSON.stringify(plan)).not.toMatch(/-secret/);
});

test("data that a rehearsal cannot see is still not destroyed without consent", async () => {
  const world = await startWorld();
  const template = (count: object | number, more = {}) =>
    hot({ ...more, pool: { type: "OS::Heat::ResourceGroup", properties: { count, resource_def: server() } } });
  await world.create("pool", template(1));
  const before = await world.leftovers();
  const zero = {
    type: "OS::Heat::RandomString",
    properties: { length: 1, character_classes: [], character_sequences: [{ sequence: "0" }] },
  };
  const stack = await world.update("pool", template(attr("zero", "value"), { zero }), { destroy_data: false });
  expect(stack.stack_status_reason).toMatch(/would destroy data/);
  expect(await world.leftovers()).toEqual(before);
});

const word = fc.constantFrom("a", "b");
const maybe = (resource: fc.Arbitrary<object>) => fc.option(resource, { nil: undefined, freq: 4 });
const tester = (input: unknown, replacer: string) => ({
  type: "OS::Heat::TestResource",
  properties: { value: input, update_replace_value: replacer },
});

const cloudFree = fc
  .record({
    first: fc.oneof(
      word.map((text) => value(text)),
      fc.tuple(word, word).map(([text, replacer]) => tester(text, replacer)),
    ),
    second: maybe(
      fc.tuple(fc.constantFrom("a", ref("first")), word).map(([input, replacer]) => tester(input, replacer)),
    ),
    third: maybe(
      fc.constantFrom(value("a"), value(ref("first")), {
        type: "OS::Heat::RandomString",
        properties: { salt: ref("first") },
      }),
    ),
    pool: maybe(
      fc.tuple(fc.nat(3), word, fc.constantFrom("a", ref("first"))).map(([count, replacer, input]) => ({
        type: "OS::Heat::ResourceGroup",
        properties: { count, resource_def: tester(input, replacer) },
      })),
    ),
  })
  .map((resources) => hot(resources));

const onEc2 = fc
  .record({
    flavor: fc.constantFrom("t3.small", "t3.medium"),
    script: word,
    cidr: fc.constantFrom("10.1.0.0/24", "10.3.0.0/24"),
    port: fc.constantFrom(22, 80),
    floats: fc.boolean(),
  })
  .map(({ flavor, script, cidr, port, floats }) => {
    const { address, subnet, group, ...rest } = web().resources as ReturnType<typeof webResources>;
    return hot({
      ...rest,
      address: floats ? address : undefined,
      subnet: { ...subnet, properties: { ...subnet.properties, cidr } },
      group: { ...group, properties: { rules: [{ protocol: "tcp", port_range_min: port, port_range_max: port }] } },
      server: server({ networks: [{ port: ref("port") }], flavor, user_data: script }),
    });
  });

/** Each resource's id, and when it was last changed, by path. */
async function inventory(world: World, name: string) {
  const { json } = await world.call("GET", `${world.path(name)}/resources?nested_depth=2`);
  const entries = json.resources.map((one: Record<string, string>) => [
    [one.parent_resource, one.resource_name].filter(Boolean).join("/"),
    { id: one.physical_resource_id, time: one.updated_time, isGroup: one.resource_type?.endsWith("ResourceGroup") },
  ]);
  return new Map<string, { id: string; time: string; isGroup: boolean }>(entries);
}

test.each([
  ["resources that need no cloud", cloudFree, 8],
  ["a network and a server", onEc2, 1],
])("what the plan says is what the update does, for %s", async (_, templates, numRuns) => {
  const world = await startWorld();
  const property = fc.asyncProperty(
    templates,
    fc.array(templates, { minLength: 3, maxLength: 3 }),
    async (first, later) => {
      await world.create("stack", first);
      for (const template of later) {
        const [plan, before] = [await preview(world, "stack", template), await inventory(world, "stack")];
        world.clock.advance(5000);
        expect((await world.update("stack", template)).stack_status_reason).toMatch(/successfully/);
        const after = await inventory(world, "stack");
        const kept = [...after].filter(([path, { id }]) => before.get(path)?.id === id);
        const paths = (entries: [string, unknown][]) => entries.map(([path]) => path).sort();
        // Like Heat, Hearth passes through every nested stack on an update, so a group's own time says nothing.
        const plain = (list: string[]) => list.filter((path) => !after.get(path)?.isGroup);
        expect({
          added: names(plan.added),
          deleted: names(plan.deleted),
          replaced: names(plan.replaced),
          updated: plain(names(plan.updated)),
        }).toEqual({
          added: paths([...after].filter(([path]) => !before.has(path))),
          deleted: paths([...before].filter(([path]) => !after.has(path))),
          replaced: paths([...after].filter(([path, { id }]) => before.has(path) && before.get(path)?.id !== id)),
          updated: plain(paths(kept.filter(([path, { time }]) => before.get(path)?.time !== time))),
        });
      }
      await world.remove("stack");
      expect(await world.leftovers()).toEqual([]);
    },
  );
  await fc.assert(property, seeded(numRuns));
});
