import { expect, test } from "vitest";
import { SERVER } from "./crash-stacks.ts";
import { assertNothingLeft, assertShape, assertSound } from "./invariants.ts";
import { Death } from "./invocation.ts";
import { Rig } from "./rig.ts";
import { shapeOf } from "./shape.ts";

async function deployed() {
  const rig = new Rig();
  const accepted = await rig.create("shop", SERVER.first);
  if (accepted instanceof Death) throw new Error("Nothing was to die.");
  await rig.settle();
  return { rig, id: accepted.id };
}

test("two undisturbed runs have one shape, which rewiring changes", async () => {
  const [one, other] = [await deployed(), await deployed()];
  expect(one.rig.status(one.id)).toBe("CREATE_COMPLETE");
  assertSound(one.rig);
  assertShape(one.rig, shapeOf(other.rig.sandbox));

  other.rig.sandbox.call("DetachVolume", {
    VolumeId: other.rig.store.events(other.id).findLast(({ resourceName }) => resourceName === "volume")?.physicalId,
  });
  expect(other.rig.sandbox.leftovers()).toHaveLength(one.rig.sandbox.leftovers().length);
  expect(() => assertShape(one.rig, shapeOf(other.rig.sandbox))).toThrow();

  expect(() => assertNothingLeft(one.rig)).toThrow();
  await one.rig.remove(one.id);
  await one.rig.settle();
  assertSound(one.rig);
  assertNothingLeft(one.rig);
});

test("a dead invocation runs nothing more, not even a finally block", async () => {
  const rig = new Rig();
  rig.hook = ({ when, invocation }) => (when === "after" ? invocation.die("timeout") : undefined);
  let wentOn = false;
  const outcome = await rig.request(({ catalog }) =>
    catalog.reserve("admin", "shop", { rootId: "id", at: 0 }).finally(() => {
      wentOn = true;
    }),
  );
  await rig.settle();
  expect([outcome instanceof Death, rig.store.names.size, wentOn]).toEqual([true, 1, false]);
});
