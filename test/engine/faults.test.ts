import fc from "fast-check";
import { expect, test } from "vitest";
import { schedule } from "../../shared/engine/schedule.ts";
import { history, mutations, resourcesOf } from "../support/history.ts";
import { seeded } from "../support/runs.ts";
import { hot, server, value, web } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

const kindsOf = async (world: World) => (await world.leftovers()).map((id) => id.split("-")[0]).sort();

test("a cloud error fails the stack with AWS's reason, and a delete removes what was made", async () => {
  const world = await startWorld();
  const fault = { code: "InsufficientInstanceCapacity", message: "No t3.small is free in this zone." };
  world.sandbox.inject({ action: "RunInstances", fault });
  const stack = await world.create("web", web());
  expect(stack.stack_status).toBe("CREATE_FAILED");
  expect(stack.stack_status_reason).toMatch(/resources\.server: .*InsufficientInstanceCapacity.*No t3.small is free/);
  expect((await resourcesOf(world, "web")).server.resource_status).toBe("CREATE_FAILED");
  expect(await world.leftovers()).not.toEqual([]);
  expect((await world.remove("web")).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
});

test("whichever call loses its reply, nothing is doubled or left behind", async () => {
  const world = await startWorld();
  await world.create("clean", web());
  const expected = await kindsOf(world);
  await world.remove("clean");
  for (const action of new Set(mutations(world))) world.sandbox.inject({ action, fault: "lost-reply", times: 1 });

  expect((await world.create("lossy", web())).stack_status_reason).toMatch(/successfully/);
  expect(await kindsOf(world)).toEqual(expected);
  expect((await world.remove("lossy")).stack_status_reason).toMatch(/successfully/);
  expect(await world.leftovers()).toEqual([]);
});

test("any mix of passing faults and lag ends with the same cloud", async () => {
  const world = await startWorld();
  await world.create("clean", web());
  const expected = await kindsOf(world);
  await world.remove("clean");
  const fault = fc.record({
    action: fc.constantFrom(...new Set(mutations(world))),
    fault: fc.constantFrom("throttle", "server-error", "lost-reply"),
    times: fc.integer({ min: 1, max: 3 }),
  });
  const property = fc.asyncProperty(
    fc.array(fault, { maxLength: 8 }),
    fc.constantFrom(0, 3000, 40_000),
    async (faults, describeLagMs) => {
      world.sandbox.configure({ describeLagMs });
      const withdrawals = faults.map((one) => world.sandbox.inject(one));
      expect((await world.create("web", web())).stack_status_reason).toMatch(/successfully/);
      expect(await kindsOf(world)).toEqual(expected);
      expect((await world.remove("web")).stack_status_reason).toMatch(/successfully/);
      expect(await world.leftovers()).toEqual([]);
      for (const withdraw of withdrawals) withdraw();
    },
  );
  await fc.assert(property, seeded(1));
});

test.each([0, 90_000])(
  "a delete cancels a create whose call went unanswered, with %i ms of lag",
  async (describeLagMs) => {
    const world = await startWorld();
    world.sandbox.configure({ describeLagMs });
    world.clock.hold();
    world.sandbox.inject({ action: "CreateVpc", fault: "lost-reply" });
    await world.begin("web", web());
    await expect.poll(() => world.clock.sleeping).toBe(1);
    expect(await world.leftovers()).not.toEqual([]);
    await world.call("DELETE", world.path("web"));
    world.clock.release();
    expect((await world.settle("web")).stack_status).toBe("DELETE_COMPLETE");
    expect(await world.leftovers()).toEqual([]);
    expect(await history(world, "web")).toContain("web CREATE_FAILED");
  },
);

test("a restart in the middle of a create finishes it", async () => {
  const world = await startWorld({ onDisk: true });
  world.clock.hold();
  world.sandbox.inject({ action: "RunInstances", fault: "lost-reply" });
  await world.begin("one", hot({ server: server() }));
  await expect.poll(() => world.clock.sleeping).toBe(1);
  await world.restart();
  world.clock.release();
  expect((await world.settle("one")).stack_status).toBe("CREATE_COMPLETE");
  expect((await kindsOf(world)).filter((kind) => kind === "i")).toHaveLength(1);
});

test("an execution that takes over looks soon for the report of a create that is under way", async () => {
  const world = await startWorld();
  world.clock.hold();
  world.sandbox.inject({ action: "RunInstances", fault: "lost-reply" });
  await world.begin("one", hot({ server: server() }));
  await expect.poll(() => world.clock.sleeping, { timeout: 10_000 }).toBe(1);
  const { ports } = world.host;
  const { root, tables } = await ports.journal.load((await world.show("one")).id);
  const [step] = [...tables.parts.values()].flatMap((part) => part.step ?? []);
  await ports.inbox.claim(root.id, { key: step.id, report: { state: "claimed", at: ports.now() } });
  const { id: operationId, epoch } = root.operation;
  const round = await schedule(ports, { rootId: root.id, operationId, epoch, historyEvents: 0, lastRoundAt: 0 });
  expect(round).toMatchObject({ batches: [], waitSeconds: 1 });
});

test("a slow resource holds up only what depends on it", async () => {
  const world = await startWorld();
  world.sandbox.configure({ bootMs: 90_000 });
  const { resources } = web();
  await world.create(
    "lanes",
    hot({ ...resources, late: value(1, { depends_on: "server" }), early: value(1, { depends_on: "link" }) }),
  );
  const events = await history(world, "lanes");
  expect(events.indexOf("early CREATE_COMPLETE")).toBeLessThan(events.indexOf("server CREATE_COMPLETE"));
  expect(events.indexOf("late CREATE_IN_PROGRESS")).toBeGreaterThan(events.indexOf("server CREATE_COMPLETE"));
});

test("rounds that only wait write nothing", async () => {
  const entriesFor = async (bootMs: number) => {
    const world = await startWorld();
    world.sandbox.configure({ bootMs });
    const { id } = await world.create("one", hot({ server: server() }));
    return (await world.host.ports.journal.load(id))?.sequence;
  };
  expect(await entriesFor(600_000)).toBe(await entriesFor(10_000));
});

test("a stack that runs out of time says what it was waiting for", async () => {
  const world = await startWorld();
  world.sandbox.configure({ bootMs: 600_000 });
  const stack = await world.create("slow", hot({ server: server() }), { timeout_mins: 1 });
  expect(stack.stack_status).toBe("CREATE_FAILED");
  expect(stack.stack_status_reason).toMatch(/Timed out while working on "server".*starting.*timeout_mins/);
  await world.remove("slow");
  expect(await world.leftovers()).toEqual([]);
});

test("an operation whose executions keep dying fails instead of hanging", async () => {
  const world = await startWorld();
  const { deployments } = world.host.ports;
  const get = deployments.get;
  deployments.get = () => Promise.reject(new Error("The blob store is down."));
  const stack = await world.create("doomed", hot({ one: value(1) }));
  expect(stack.stack_status_reason).toMatch(/stopped 3 times without progress/);
  deployments.get = get;
  expect((await world.remove("doomed")).stack_status).toBe("DELETE_COMPLETE");
});

test("a denial on deleting something that is already gone does not block the delete", async () => {
  const world = await startWorld();
  await world.create(
    "one",
    hot({ address: { type: "OS::Neutron::FloatingIP", properties: { floating_network: "public" } } }),
  );
  const [AllocationId] = await world.leftovers();
  world.sandbox.inject({ action: "ReleaseAddress", fault: { code: "UnauthorizedOperation" }, times: 2 });
  expect((await world.remove("one")).stack_status_reason).toMatch(/UnauthorizedOperation/);
  await world.ec2("ReleaseAddress", { AllocationId });
  expect((await world.remove("one")).stack_status).toBe("DELETE_COMPLETE");
});

test("while no worker can claim a step, the rounds back off instead of spinning", async () => {
  const world = await startWorld();
  const { inbox } = world.host.ports;
  const claim = inbox.claim;
  const outageEnds = world.clock.now() + 60_000;
  let attempts = 0;
  inbox.claim = (...args) =>
    world.clock.now() < outageEnds && ++attempts < 100 ? Promise.reject(new Error("Down.")) : claim.apply(inbox, args);
  expect((await world.create("one", hot({ server: server() }))).stack_status).toBe("CREATE_COMPLETE");
  expect(attempts).toBeLessThan(20);
});

test("a duplicate that lag hid from the search is gone by the end of the create", async () => {
  const world = await startWorld();
  world.sandbox.configure({ describeLagMs: 90_000 });
  world.sandbox.inject({ action: "AllocateAddress", fault: "lost-reply" });
  await world.create(
    "one",
    hot({ address: { type: "OS::Neutron::FloatingIP", properties: { floating_network: "public" } } }),
  );
  expect(mutations(world)).toEqual(["AllocateAddress", "AllocateAddress", "ReleaseAddress"]);
  expect(await world.leftovers()).toEqual([(await resourcesOf(world, "one")).address.physical_resource_id]);
});

test("half a minute of trouble with the store does not fail an operation", async () => {
  const world = await startWorld();
  const { deployments } = world.host.ports;
  const [get, outageEnds] = [deployments.get, world.clock.now() + 30_000];
  deployments.get = (...args) =>
    world.clock.now() < outageEnds ? Promise.reject(new Error("Down.")) : get.apply(deployments, args);
  expect((await world.create("one", hot({ one: value(1) }))).stack_status).toBe("CREATE_COMPLETE");
});
