import { describe, expect, test } from "vitest";
import { history, resourcesOf } from "../support/history.ts";
import { attr, hot, outputs, ref, value } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

const tester = (properties: object, rest: object = {}) => ({ type: "OS::Heat::TestResource", properties, ...rest });
const saying = (properties: object) => hot({ t: tester(properties) }, outputs({ said: attr("t", "output") }));
const act = (world: World, action: string) => world.call("POST", `${world.path("s")}/actions`, { [action]: null });
const registry = (entry: object) => ({ environment: { resource_registry: { resources: { t: entry } } } });

/** Sends an update and waits until it is asleep. */
async function slowUpdate(world: World, template: object, extra: object = {}) {
  world.clock.hold();
  expect((await world.call("PUT", world.path("s"), { template, ...extra })).status).toBe(202);
  await expect.poll(() => world.clock.sleeping).toBeGreaterThan(0);
}

describe("a busy stack", () => {
  test("refuses a second operation, and a cancel takes it back", async () => {
    const world = await startWorld();
    await world.create("s", saying({ value: "old" }));
    await slowUpdate(world, saying({ value: "new", wait_secs: 600 }));
    expect((await world.call("PUT", world.path("s"), { template: saying({}) })).status).toBe(409);
    expect((await act(world, "check")).status).toBe(409);
    await act(world, "cancel_update");
    expect(await world.settle("s")).toMatchObject({ stack_status: "ROLLBACK_COMPLETE", outputs: { said: "old" } });
  });

  test("stays failed when cancelled without rollback, and then takes an update", async () => {
    const world = await startWorld();
    await world.create("s", saying({ value: "old" }));
    await slowUpdate(world, saying({ value: "new", wait_secs: -1 }), { disable_rollback: false });
    await act(world, "cancel_without_rollback");
    expect(await world.settle("s")).toMatchObject({
      stack_status: "UPDATE_FAILED",
      stack_status_reason: "The update was cancelled.",
    });
    world.clock.release();
    expect((await world.update("s", saying({ value: "newer" }))).outputs).toEqual({ said: "newer" });
  });
});

test("a failed rollback and a failed delete both take a corrected template", async () => {
  const world = await startWorld();
  await world.create("s", saying({ value: "old", action_wait_secs: { update: -1, delete: -1 } }), { timeout_mins: 1 });
  const broken = hot({
    t: tester({ value: "new", action_wait_secs: { delete: -1 } }),
    bad: tester({ fail: true }, { depends_on: "t" }),
  });
  expect((await world.update("s", broken, { disable_rollback: false })).stack_status).toBe("ROLLBACK_FAILED");
  expect((await world.remove("s")).stack_status).toBe("DELETE_FAILED");
  const stack = await world.update("s", hot({ other: value(1) }), { disable_rollback: true });
  expect(stack.stack_status_reason).toMatch(/Timed out while working on "t"/);
});

test("hooks pause a resource before and after each action until they are cleared", async () => {
  const world = await startWorld();
  world.clock.hold();
  const clear = async (hook: string) => {
    await expect
      .poll(async () => (await resourcesOf(world, "s")).t?.resource_status_reason)
      .toContain(`paused until Hook ${hook}`);
    const signal = (unset_hook: string) => world.call("POST", `${world.path("s")}/resources/t/signal`, { unset_hook });
    expect((await signal("pre-update")).status).toBe(400);
    expect((await signal(hook)).status).toBe(200);
  };
  await world.begin(
    "s",
    hot({ t: tester({}), after: value(ref("t")) }),
    registry({ hooks: ["pre-create", "post-create", "pre-delete"] }),
  );
  await clear("pre-create");
  expect((await resourcesOf(world, "s")).after.resource_status).toBe("INIT_COMPLETE");
  await clear("post-create");
  expect((await world.settle("s")).stack_status).toBe("CREATE_COMPLETE");
  await world.call("DELETE", world.path("s"));
  await clear("pre-delete");
  expect((await world.settle("s")).stack_status).toBe("DELETE_COMPLETE");
});

test("a failure does not wait for a hook that nobody has cleared", async () => {
  const world = await startWorld();
  world.clock.hold();
  const stack = await world.create(
    "s",
    hot({ t: tester({}), bad: tester({ fail: true }) }),
    registry({ hooks: "pre-create" }),
  );
  expect(stack.stack_status_reason).toContain("resources.bad");
});

test.each([
  ["replace", { update_replace_value: "new" }, 400],
  ["replace", { value: "new" }, 202],
  ["update", { value: "new" }, 400],
])("with %s restricted, a change to %j is answered %i", async (restricted_actions, change, status) => {
  const world = await startWorld();
  await world.create("s", saying({}));
  const reply = await world.call("PUT", world.path("s"), {
    template: saying(change),
    ...registry({ restricted_actions }),
  });
  expect(reply.status).toBe(status);
});

test("suspend goes from dependants to dependencies, resume goes back, and neither lets an update in between", async () => {
  const world = await startWorld();
  const template = hot({
    first: value(1),
    second: { type: "OS::Heat::ResourceGroup", depends_on: "first", properties: { resource_def: value(2) } },
  });
  await world.create("s", template);
  expect((await act(world, "resume")).status).toBe(400);
  await act(world, "suspend");
  expect((await world.settle("s")).stack_status).toBe("SUSPEND_COMPLETE");
  expect((await world.call("PUT", world.path("s"), { template })).json.error.message).toContain("suspended");
  await act(world, "resume");
  await world.settle("s");
  const events = await history(world, "s", "&nested_depth=1");
  expect(events.filter((event) => /^(first|second|0) (SUSPEND|RESUME)_COMPLETE/.test(event))).toEqual([
    "0 SUSPEND_COMPLETE",
    "second SUSPEND_COMPLETE",
    "first SUSPEND_COMPLETE",
    "first RESUME_COMPLETE",
    "0 RESUME_COMPLETE",
    "second RESUME_COMPLETE",
  ]);
});

test("a member that is marked unhealthy is replaced by the next update, and only it", async () => {
  const world = await startWorld();
  const template = hot(
    { pool: { type: "OS::Heat::ResourceGroup", properties: { count: 2, resource_def: value(1) } } },
    outputs({ ids: attr("pool", "refs") }),
  );
  const { outputs: before } = await world.create("s", template);
  const member = (await resourcesOf(world, "s", "nested_depth=1"))[1].links[0].href.replace(world.endpoint, "");
  await world.call("PATCH", member, { mark_unhealthy: true, resource_status_reason: "worn" });
  await act(world, "check");
  expect((await world.settle("s")).stack_status_reason).toMatch(
    /resources\.pool\.resources\.1: It is marked unhealthy/,
  );
  const { ids } = (await world.update("s", template)).outputs;
  expect(ids.map((id: string, i: number) => id === before.ids[i])).toEqual([true, false]);
});
