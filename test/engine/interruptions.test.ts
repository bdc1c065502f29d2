import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/runs.ts";
import { hot, ref, server, webResources } from "../support/templates.ts";
import { startWorld, type World } from "../support/world.ts";

const templates = fc
  .record({
    script: fc.constantFrom("#!/bin/a", "#!/bin/b"),
    cidr: fc.constantFrom("10.1.0.0/24", "10.1.0.0/23", "10.3.0.0/24"),
    floats: fc.boolean(),
    workers: fc.nat(2),
  })
  .map(({ script, cidr, floats, workers }) => {
    const { address, subnet, ...rest } = webResources();
    const worker = server({ networks: [{ network: ref("net") }], security_groups: [ref("group")], user_data: script });
    return hot({
      ...rest,
      address: floats ? address : undefined,
      subnet: { ...subnet, properties: { ...subnet.properties, cidr } },
      server: server({ networks: [{ port: ref("port") }], user_data: script }),
      pool: { type: "OS::Heat::ResourceGroup", properties: { count: workers, resource_def: worker } },
    });
  });

const steps = fc.record({
  template: templates,
  fault: fc.constantFrom("lost-reply", "throttle", { code: "Blocked" }),
  faultAfterCalls: fc.nat(25),
  interruption: fc.constantFrom("cancel_update", "cancel_without_rollback", undefined),
  interruptAfterWaits: fc.nat(3),
  disable_rollback: fc.boolean(),
});

const kinds = async (world: World) => (await world.leftovers()).map((id) => id.split("-")[0]).sort();

test("after any failed or cancelled updates, one more gives what a fresh create does, and a delete leaves nothing", async () => {
  const world = await startWorld();
  world.sandbox.configure({ bootMs: 5000, terminateMs: 5000 });
  const isIdle = async () => !(await world.show("s")).stack_status.endsWith("IN_PROGRESS");
  const property = fc.asyncProperty(
    templates,
    fc.array(steps, { minLength: 2, maxLength: 3 }),
    async (last, updates) => {
      await world.create("s", last);
      const fresh = await kinds(world);
      for (const { template, fault, faultAfterCalls, interruption, interruptAfterWaits, disable_rollback } of updates) {
        const withdraw = world.sandbox.inject({ fault, after: faultAfterCalls });
        world.clock.hold();
        await world.call("PUT", world.path("s"), { template, disable_rollback });
        for (let waits = 0; waits <= interruptAfterWaits; waits++) {
          world.clock.advance(waits && 5000);
          await expect
            .poll(async () => world.clock.sleeping > 0 || (await isIdle()), { interval: 5, timeout: 20_000 })
            .toBe(true);
        }
        if (interruption) await world.call("POST", `${world.path("s")}/actions`, { [interruption]: null });
        world.clock.release();
        await world.settle("s");
        withdraw();
      }
      expect((await world.update("s", last)).stack_status_reason).toBe("Stack UPDATE completed successfully");
      expect(await kinds(world)).toEqual(fresh);
      expect((await world.remove("s")).stack_status_reason).toMatch(/successfully/);
      expect(await world.leftovers()).toEqual([]);
    },
  );
  await fc.assert(property, seeded(1));
}, 600_000);
