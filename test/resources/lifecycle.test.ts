import { expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { mutations } from "../support/history.ts";
import { web } from "../support/templates.ts";
import { onMoto, startWorld, type World } from "../support/world.ts";
import { deploy, hot, instanceOf, interfaceOf, ref, server } from "./templates.ts";

const backups = async (world: World) => (await world.leftovers()).filter((id) => /^(ami|snap)-/.test(id)).sort();

async function snapshot(world: World) {
  const { json } = await world.call("POST", `${world.path("s")}/snapshots`, { name: "before" });
  const path = `${world.path("s")}/snapshots/${json.id}`;
  await succeeds(world.settle("s"));
  expect((await world.call("GET", path)).json.snapshot.status).toBe("COMPLETE");
  return path;
}

test("a stack is suspended and resumed, then abandoned, adopted and deleted", async () => {
  const world = await startWorld();
  const outputs = await deploy(world, web());
  const [ids, things] = [await idsOf(world, "s"), await world.leftovers()];
  const state = async () => (await instanceOf(world, ids.server)).State.Name;
  await succeeds(world.act("s", "suspend"));
  expect(await state()).toBe("stopped");
  expect((await succeeds(world.act("s", "resume"))).outputs).toEqual(outputs);
  expect(await state()).toBe("running");

  const calls = onMoto ? 0 : mutations(world).length;
  const { text } = await world.call("DELETE", `${world.path("s")}/abandon`);
  await succeeds(world.settle("s"));
  await world.begin("heir", web(), { adopt_stack_data: text });
  const heir = await succeeds(world.settle("heir"));
  expect(heir.outputs).toEqual(outputs);
  expect(await idsOf(world, "heir")).toEqual(ids);
  expect(await world.leftovers()).toEqual(things);
  expect((await instanceOf(world, ids.server)).Tags).toContainEqual({ Key: "hearth:stack", Value: heir.id });
  if (!onMoto) expect(new Set(mutations(world).slice(calls))).toEqual(new Set(["CreateTags"]));
  await succeeds(world.act("heir", "check"));
  await expectCleanDelete(world, "heir");
});

test("a restore boots the server from its snapshot on the same port, and snapshots leave nothing", async () => {
  const world = await startWorld();
  await deploy(world, web());
  const before = await idsOf(world, "s");
  const first = await snapshot(world);
  const [imageId, ...snapshots] = await backups(world);
  expect(snapshots).toHaveLength(1);
  if (!onMoto) expect(mutations(world)).not.toContain("StopInstances");

  expect((await world.call("POST", `${first}/restore`)).status).toBe(202);
  expect((await succeeds(world.settle("s"))).stack_status).toBe("RESTORE_COMPLETE");
  const after = await idsOf(world, "s");
  expect(replaced(before, after)).toEqual(["server"]);
  expect((await instanceOf(world, after.server)).ImageId).toBe(imageId);
  expect((await interfaceOf(world, after.port)).Attachment.InstanceId).toBe(after.server);

  expect((await world.call("DELETE", first)).status).toBe(204);
  // The stack is busy until the backups have gone, although its status does not say so.
  const update = async () => (await world.call("PUT", world.path("s"), { template: web() })).status;
  await expect.poll(update, { timeout: 30_000 }).toBe(202);
  expect(await backups(world)).toEqual([]);
  expect((await succeeds(world.settle("s"))).outputs.instance).toBe(after.server);
  await snapshot(world);
  await expectCleanDelete(world, "s");
});

test("the Snapshot policy leaves an image of the root disk, and nothing else", async () => {
  const world = await startWorld();
  if (!onMoto) world.sandbox.configure({ snapshotMs: 5000 });
  const { id } = await deploy(world, hot({ vm: { ...server(), deletion_policy: "Snapshot" } }, { id: ref("vm") }));
  const [disk] = (await instanceOf(world, id)).BlockDeviceMappings;
  await succeeds(world.remove("s"));
  const left = (await world.leftovers()).sort();
  expect(left).toEqual([expect.stringMatching(/^ami-/), expect.stringMatching(/^snap-/)]);
  const { Snapshots } = await world.ec2("DescribeSnapshots", { SnapshotIds: [left[1]] });
  expect(Snapshots).toMatchObject([{ VolumeId: disk.Ebs.VolumeId, State: "completed" }]);
});
