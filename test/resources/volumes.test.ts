import { afterAll, beforeAll, expect, test } from "vitest";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { resourcesOf } from "../support/history.ts";
import { IMAGE, onMoto, PROFILE, startWorld, World } from "../support/world.ts";
import { attr, deploy, hot, instanceOf, ref, server } from "./templates.ts";

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const volume = (properties: object = {}) => ({ type: "OS::Cinder::Volume", properties: { size: 1, ...properties } });
const attachment = (instance_uuid, volume_id, mountpoint?) => ({
  type: "OS::Cinder::VolumeAttachment",
  properties: { instance_uuid, volume_id, mountpoint },
});
const volumeOf = async (id) => (await world.ec2("DescribeVolumes", { VolumeIds: [id] })).Volumes[0];
const preview = async (template) => (await world.call("PUT", `${world.path("s")}/preview`, { template })).json;

/** An instance's volume ids by device, with the root disk under `root`. */
async function disksOf(id) {
  const { BlockDeviceMappings, RootDeviceName } = await instanceOf(world, id);
  return Object.fromEntries(
    BlockDeviceMappings.map(({ DeviceName, Ebs }) => [
      DeviceName === RootDeviceName ? "root" : DeviceName,
      Ebs.VolumeId,
    ]),
  );
}

async function snapshotOfSize(Size, AvailabilityZone = "us-east-1a") {
  const { VolumeId } = await world.ec2("CreateVolume", { Size, AvailabilityZone });
  const { SnapshotId } = await world.ec2("CreateSnapshot", { VolumeId });
  return { VolumeId, SnapshotId };
}

test("volumes are attached, grown, moved to a new server, repaired and deleted", async () => {
  const template = (data = {}, user_data = "one") =>
    hot(
      {
        vm: server({ user_data }),
        data: volume({ name: "db", metadata: { tier: "gold" }, ...data }),
        logs: volume(),
        spare: volume(),
        first: attachment(ref("vm"), ref("logs")),
        second: attachment(ref("vm"), ref("spare")),
        named: attachment(ref("vm"), ref("data"), "/dev/vdb"),
      },
      Object.fromEntries(["size", "status", "display_name", "attachments_list"].map((one) => [one, attr("data", one)])),
    );
  const outputs = await deploy(world, template());
  const ids = await idsOf(world, "s");
  const attached = { "/dev/sdf": ids.data, "/dev/sdg": expect.any(String), "/dev/sdh": expect.any(String) };
  expect(await disksOf(ids.vm)).toMatchObject(attached);
  expect(outputs).toMatchObject({ size: "1", status: "in-use", display_name: "db" });
  expect(outputs.attachments_list).toMatchObject([{ server_id: ids.vm, device: "/dev/sdf" }]);
  expect((await volumeOf(ids.data)).Tags).toContainEqual({ Key: "tier", Value: "gold" });

  await succeeds(world.update("s", template({ size: 5, volume_type: "gp2" }, "two")));
  const { vm, ...others } = await idsOf(world, "s");
  expect(replaced(ids, { vm, ...others })).toEqual(["vm"]);
  expect(await disksOf(vm)).toMatchObject(attached);
  expect(await volumeOf(ids.data)).toMatchObject({ Size: 5, VolumeType: "gp2" });

  await world.ec2("DetachVolume", { VolumeId: ids.data, InstanceId: vm });
  await world.ec2("ModifyVolume", { VolumeId: ids.logs, VolumeType: "gp2" });
  expect((await world.act("s", "check")).stack_status).toBe("CHECK_FAILED");
  expect(await resourcesOf(world, "s")).toMatchObject({
    named: { resource_status: "CHECK_FAILED" },
    logs: { resource_status_reason: expect.stringContaining("the type is gp2, not gp3") },
  });
  const shrunk = await succeeds(world.update("s", template({ size: 2, volume_type: "gp2" }, "two")));
  expect(shrunk.outputs.size).toBe("5");
  expect(await disksOf(vm)).toMatchObject(attached);
  expect((await volumeOf(ids.logs)).VolumeType).toBe("gp3");
  await expectCleanDelete(world, "s");
});

test("IBM's volume is encrypted and takes a new rate, a restore refills it, and Snapshot keeps a copy", async () => {
  const template = (iops) => {
    const data = { ...volume({ size: 10, volume_type: "io1", iops, encrypted: true }), deletion_policy: "Snapshot" };
    const shown = ["iops", "type", "region", "encrypted"].map((one) => attr("data", one));
    return hot({ data: { ...data, type: "IBM::EC2::Volume" } }, { shown });
  };
  expect((await deploy(world, template(200))).shown).toEqual(["200", "io1", "us-east-1", "True"]);
  await succeeds(world.update("s", template(300)));
  const { data } = await idsOf(world, "s");
  expect(await volumeOf(data)).toMatchObject({ Iops: 300, Encrypted: true });

  const { json } = await world.call("POST", `${world.path("s")}/snapshots`, {});
  await succeeds(world.settle("s"));
  const [backup] = (await world.leftovers()).filter((id) => id !== data);
  await world.call("POST", `${world.path("s")}/snapshots/${json.id}/restore`);
  await succeeds(world.settle("s"));
  const restored = (await idsOf(world, "s")).data;
  expect((await volumeOf(restored)).SnapshotId).toBe(backup);

  await succeeds(world.remove("s"));
  const SnapshotIds = await world.leftovers();
  const { Snapshots } = await world.ec2("DescribeSnapshots", { SnapshotIds });
  expect(Snapshots.map((one) => one.VolumeId).sort()).toEqual([data, restored].sort());
  for (const SnapshotId of SnapshotIds) await world.ec2("DeleteSnapshot", { SnapshotId });
});

test("what exists is found through the profile, fixes the zone, and is left as it was", async () => {
  const { VolumeId, SnapshotId } = await snapshotOfSize(3, "us-east-1c");
  await world.call("PUT", "/profile", { ...PROFILE, volumes: { old: VolumeId }, snapshots: { nightly: SnapshotId } });
  const cfn = (type, properties) => ({ type: `AWS::EC2::${type}`, properties });
  const resources = {
    vm: server(),
    old: attachment(ref("vm"), "old"),
    copy: volume({ size: undefined, source_volid: "old" }),
    filled: cfn("Volume", { AvailabilityZone: "nova", SnapshotId: "nightly", Tags: [{ Key: "Name", Value: "n" }] }),
    link: cfn("VolumeAttachment", { InstanceId: ref("vm"), VolumeId: ref("filled"), Device: "/dev/vdc" }),
    outside: { type: "OS::Cinder::Volume", external_id: VolumeId },
  };
  expect(await deploy(world, hot(resources, { size: attr("outside", "size") }))).toEqual({ size: "3" });
  const ids = await idsOf(world, "s");
  expect(await disksOf(ids.vm)).toMatchObject({ "/dev/sdf": VolumeId, "/dev/sdg": ids.filled });
  expect(await volumeOf(ids.filled)).toMatchObject({ Size: 3, SnapshotId, AvailabilityZone: "us-east-1c" });
  expect(await volumeOf(ids.copy)).toMatchObject({ Size: 3, SnapshotId: expect.stringMatching(/^snap-/) });
  await succeeds(world.remove("s"));
  await world.ec2("DeleteVolume", { VolumeId });
  await world.ec2("DeleteSnapshot", { SnapshotId });
  expect(await world.leftovers()).toEqual([]);
});

test("mapped disks are made with the server, and go with it only if they are told to", async () => {
  const block_device_mapping_v2 = [
    { image: IMAGE, volume_size: 30, delete_on_termination: true },
    { volume_size: 2, boot_index: -1 },
    { volume_size: 3, device_name: "vdb", delete_on_termination: true },
    { volume_id: ref("data"), device_name: "vdd" },
  ];
  await deploy(world, hot({ data: volume(), vm: server({ image: undefined, block_device_mapping_v2 }) }));
  const ids = await idsOf(world, "s");
  const disks = await disksOf(ids.vm);
  const sizes = ["root", "/dev/sdg", "/dev/sdf"].map(async (device) => (await volumeOf(disks[device])).Size);
  expect([await Promise.all(sizes), disks["/dev/sdh"]]).toEqual([[30, 2, 3], ids.data]);
  expect((await preview(hot({ data: volume() }))).resource_changes.deleted[0].data_lost).toEqual([
    `the root disk of instance ${ids.vm}`,
    `the disk /dev/sdf of instance ${ids.vm}`,
  ]);
  await succeeds(world.remove("s"));
  expect(await volumeOf(disks["/dev/sdg"])).toMatchObject({ State: "available" });
  await world.ec2("DeleteVolume", { VolumeId: disks["/dev/sdg"] });
  expect(await world.leftovers()).toEqual([]);
});

test("a server boots from a volume, which passes to the server that replaces it", async () => {
  const template = (user_data) =>
    hot({
      system: volume({ size: 20, image: IMAGE }),
      vm: server({
        image: undefined,
        user_data,
        user_data_format: "RAW",
        block_device_mapping: [{ device_name: "vda", volume_id: ref("system"), delete_on_termination: true }],
      }),
    });
  async function expectBooted(script) {
    const { vm, system } = await idsOf(world, "s");
    expect(await disksOf(vm)).toEqual({ root: system });
    expect((await instanceOf(world, vm)).State.Name).toBe("running");
    const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId: vm, Attribute: "userData" });
    expect(atob(UserData.Value)).toBe(script);
    return system;
  }
  await deploy(world, template("#!/bin/one"));
  const system = await expectBooted("#!/bin/one");
  await succeeds(world.update("s", template("#!/bin/two")));
  expect(await expectBooted("#!/bin/two")).toBe(system);
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("a server boots from a snapshot, or from a volume that the stack did not make", async () => {
  const { VolumeId, SnapshotId } = await snapshotOfSize(9);
  const from = (source) =>
    server({
      image: undefined,
      block_device_mapping: [{ device_name: "vda", delete_on_termination: true, ...source }],
    });
  await deploy(world, hot({ a: from({ snapshot_id: SnapshotId }), b: from({ volume_id: VolumeId }) }));
  const { a, b } = await idsOf(world, "s");
  expect(await volumeOf((await disksOf(a)).root)).toMatchObject({ SnapshotId, Size: 9 });
  expect(await disksOf(b)).toEqual({ root: VolumeId });
  await succeeds(world.remove("s"));
  await world.ec2("DeleteSnapshot", { SnapshotId });
  expect(await world.leftovers()).toEqual([]);
});

test.skipIf(onMoto)("a rebuild replaces only the root disk, unless the platform changes", async () => {
  const block_device_mapping = [{ device_name: "vdb", volume_size: 2, delete_on_termination: true }];
  const template = (properties) => hot({ vm: server({ block_device_mapping, ...properties }) });
  await deploy(world, template({}));
  const { vm } = await idsOf(world, "s");
  for (const [image, image_update_policy] of [
    ["ubuntu-24.04", "REBUILD"],
    [IMAGE, "REBUILD_PRESERVE_EPHEMERAL"],
  ]) {
    const [before, next] = [await disksOf(vm), template({ image, image_update_policy })];
    expect((await preview(next)).resource_changes.updated[0].data_lost).toEqual([`the root disk of instance ${vm}`]);
    await succeeds(world.update("s", next));
    expect(await idsOf(world, "s")).toEqual({ vm });
    expect(replaced(before, await disksOf(vm))).toEqual(["root"]);
  }
  expect((await instanceOf(world, vm)).ImageId).toBe(await world.imageId());

  const { Images } = await world.ec2("DescribeImages", { Filters: [{ Name: "architecture", Values: ["arm64"] }] });
  const onArm = template({ image: Images[0].ImageId, flavor: "t4g.small" });
  expect((await preview(onArm)).resource_changes.replaced[0].data_lost).toHaveLength(2);
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("slow instances, lag and lost replies leave no disk behind", async () => {
  const slow = await startWorld();
  slow.sandbox.configure({ describeLagMs: 3000, bootMs: 9000, stopMs: 9000, terminateMs: 9000 });
  for (const action of ["CreateVolume", "AttachVolume", "DetachVolume", "DeleteVolume", "CreateReplaceRootVolumeTask"])
    slow.sandbox.inject({ action, fault: "lost-reply", times: 1 });
  const template = (image) =>
    hot({
      system: volume({ size: 20, image: IMAGE }),
      booted: server({ image: undefined, block_device_mapping_v2: [{ volume_id: ref("system") }] }),
      vm: server({ image }),
      data: volume(),
      link: attachment(ref("vm"), ref("data")),
    });
  await deploy(slow, template(IMAGE));
  await succeeds(slow.update("s", template("ubuntu-24.04")));
  expect((await slow.ec2("DescribeReplaceRootVolumeTasks", {})).ReplaceRootVolumeTasks).toHaveLength(1);
  expect((await slow.leftovers()).filter((id) => id.startsWith("vol-"))).toHaveLength(3);
  await expectCleanDelete(slow, "s");
});

test("the plan names the mapped disks that the policy Snapshot does not copy, and they need consent", async () => {
  const block_device_mapping = [{ device_name: "vdb", volume_size: 1, delete_on_termination: true }];
  const template = (user_data, deletion_policy = "Snapshot") =>
    hot({ vm: { ...server({ user_data, block_device_mapping }), deletion_policy } });
  await deploy(world, template("one"));
  const { vm } = await idsOf(world, "s");
  const lost = `the disk /dev/sdf of instance ${vm}`;
  expect((await preview(template("two"))).resource_changes.replaced[0].data_lost).toEqual([lost]);
  const { json } = await world.call("PUT", world.path("s"), { template: template("two"), destroy_data: false });
  expect(json.error.message).toContain(`would lose ${lost}`);
  await succeeds(world.update("s", template("one", "Delete")));
  await expectCleanDelete(world, "s");
});

test("a volume that another stack has attached gets a warning, and one that this stack has is moved", async () => {
  const { VolumeId } = await world.ec2("CreateVolume", { Size: 1, AvailabilityZone: "us-east-1a" });
  const attached = (user_data) => hot({ vm: server({ user_data }), link: attachment(ref("vm"), VolumeId) });
  const mapped = hot(mapping({ volume_id: VolumeId }));
  await deploy(world, attached("one"));
  const { vm } = await idsOf(world, "s");
  for (const template of [attached("one"), mapped]) {
    const { json } = await world.call("POST", "/stacks/preview", { stack_name: "other", template });
    expect(JSON.stringify(json)).toContain(`${VolumeId} is attached to ${vm}`);
  }
  expect(JSON.stringify(await preview(attached("two")))).not.toContain("VolumeInUse");
  for (const template of [attached("two"), mapped, attached("three")]) await succeeds(world.update("s", template));
  await succeeds(world.remove("s"));
  await world.ec2("DeleteVolume", { VolumeId });
  expect(await world.leftovers()).toEqual([]);
});

test.skipIf(onMoto)("a multi-attach volume stays with one server while the other is replaced", async () => {
  const template = (user_data) =>
    hot({
      data: volume({ size: 4, volume_type: "io2", multiattach: true }),
      x: server({ user_data }),
      y: server({ block_device_mapping: [{ device_name: "vdc", volume_id: ref("data") }] }),
      link: attachment(ref("x"), ref("data")),
    });
  await deploy(world, template("one"));
  await succeeds(world.update("s", template("two")));
  const { data, x, y } = await idsOf(world, "s");
  expect((await volumeOf(data)).Attachments.map((one) => one.InstanceId).sort()).toEqual([x, y].sort());
  await expectCleanDelete(world, "s");
});

const mapping = (entry) => ({ vm: server({ block_device_mapping: [{ device_name: "vdb", ...entry }] }) });
const twice = { device_name: "vdb", volume_size: 1 };

test.each([
  ["two sources", mapping({ volume_id: "a", snapshot_id: "b" }), "volume_id or snapshot_id, but not both"],
  ["no source or size", mapping({}), "needs a size"],
  ["an unknown volume", mapping({ volume_id: "vol-0123456789abcdef0" }), 'volumes: {"vol-0123456789abcdef0": vol-...}'],
  ["a bad device", mapping({ device_name: "nvme1n1", volume_size: 1 }), "/dev/vdb to /dev/vdz"],
  ["one device twice", { vm: server({ block_device_mapping: [twice, twice] }) }, "would be /dev/sdf"],
  ["too large a disk", mapping({ volume_size: 100_000 }), "1 to 65536 GiB"],
  ["too large a root disk", mapping({ device_name: "vda", volume_size: 100_000 }), "1 to 65536 GiB"],
  [
    "one volume mapped twice",
    { v: volume(), vm: server({ block_device_mapping_v2: [{ volume_id: ref("v") }, { volume_id: ref("v") }] }) },
    "has this volume already",
  ],
  [
    "an attachment at a mapped device",
    { ...mapping({ volume_size: 1 }), v: volume(), a: attachment(ref("vm"), ref("v"), "/dev/vdb") },
    "a disk at /dev/sdf already",
  ],
  ["an unknown snapshot", { v: volume({ snapshot_id: "gone" }) }, 'snapshots: {"gone": snap-...}'],
  ["an unknown server", { v: volume(), a: attachment("web", ref("v")) }, 'servers: {"web": i-...}'],
  ["a backup", { v: volume({ backup_id: "b" }) }, "Give a snapshot_id"],
  ["multi-attach on gp3", { v: volume({ multiattach: true }) }, "only io1 and io2"],
  [
    "one volume on two servers",
    { v: volume(), x: server(), y: server(), a: attachment(ref("x"), ref("v")), b: attachment(ref("y"), ref("v")) },
    "cannot exist beside",
  ],
])("refused before anything is made: %s", async (_name, resources, message) => {
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "bad", template: hot(resources) });
  expect([status, json.error?.message]).toEqual([400, expect.stringContaining(message)]);
});

test("a restore that would empty a mapped disk is refused", async () => {
  const world = await startWorld();
  const block_device_mapping = [{ device_name: "vdb", volume_size: 1, delete_on_termination: true }];
  await world.create("s", hot({ server: server({ block_device_mapping }) }));
  const { json } = await world.call("POST", `${world.path("s")}/snapshots`, {});
  await world.settle("s");
  const reply = await world.call("POST", `${world.path("s")}/snapshots/${json.id}/restore`);
  expect([reply.status, reply.json.error.message]).toEqual([400, expect.stringContaining("would destroy")]);
});
