import type { Volume } from "@aws-sdk/client-ec2";
import { z } from "zod";
import type { Account } from "../account.ts";
import { action, flag, integer, text } from "../action.ts";
import { invalidValue, missing, refuse } from "../aws-error.ts";
import type { InstanceRow, VolumeRow } from "../rows.ts";
import { IMAGES } from "../stock-images.ts";
import type { Tag } from "../table.ts";
import { describe, type Filters, ids, paged } from "./describe.ts";
import { imageById } from "./images.ts";
import { completedSnapshot } from "./snapshots.ts";
import { tagsOf } from "./tags.ts";

export const blockDevice = z.strictObject({
  DeviceName: text,
  Ebs: z.strictObject({
    VolumeSize: integer.min(1).optional(),
    VolumeType: z.enum(["gp2", "gp3"]).optional(),
    SnapshotId: text.optional(),
    Encrypted: flag.optional(),
    DeleteOnTermination: flag.optional(),
  }),
});
type BlockDevice = z.output<typeof blockDevice>;

const LARGEST_GIB = { gp2: 16_384, gp3: 65_536 };

const filters: Filters<VolumeRow> = {
  "volume-id": (volume) => volume.id,
  "attachment.instance-id": (volume) => volume.attachment?.instanceId,
  "attachment.device": (volume) => volume.attachment?.device,
  "availability-zone": (volume) => volume.zone,
  "volume-type": (volume) => volume.type,
  size: (volume) => volume.size,
  status: (volume) => (volume.attachment ? "in-use" : "available"),
};

function view(volume: VolumeRow): Volume {
  const { id: VolumeId, attachment } = volume;
  return {
    VolumeId,
    Size: volume.size,
    VolumeType: volume.type,
    Encrypted: volume.encrypted,
    SnapshotId: volume.snapshotId ?? "",
    AvailabilityZone: volume.zone,
    CreateTime: new Date(volume.createdAt),
    State: attachment ? "in-use" : "available",
    Attachments: attachment
      ? [
          {
            VolumeId,
            InstanceId: attachment.instanceId,
            Device: attachment.device,
            DeleteOnTermination: attachment.deleteOnTermination,
            State: "attached",
          },
        ]
      : [],
    Tags: tagsOf(volume),
  };
}

/** Makes a new instance's disks: the image's root disk, as the mappings amend it, and one for each other mapping. */
export function addVolumes(
  account: Account,
  instance: InstanceRow,
  mappings: readonly BlockDevice[],
  tags: Tag[],
): void {
  const { rootDevice, snapshotId } = imageById(account, instance.imageId);
  const root = mappings.find((mapping) => mapping.DeviceName === rootDevice);
  if ((root?.Ebs.SnapshotId ?? snapshotId) !== snapshotId)
    refuse("InvalidBlockDeviceMapping", "snapshotId cannot be modified on root device");
  addVolume(
    account,
    instance,
    { DeviceName: rootDevice, Ebs: { VolumeType: "gp3", ...root?.Ebs, SnapshotId: snapshotId } },
    tags,
  );
  for (const mapping of mappings.filter((one) => one !== root)) addVolume(account, instance, mapping, tags);
}

function addVolume(
  account: Account,
  instance: InstanceRow,
  { DeviceName: device, Ebs }: BlockDevice,
  tags: Tag[],
): void {
  if (!/^(\/dev\/)?(sda1|sd[a-z]|xvd[a-d]?[a-z])$/.test(device))
    refuse("InvalidBlockDeviceMapping", `Invalid device name ${device}`);
  if (account.volumes.under(instance.id).some((volume) => volume.attachment?.device === device)) {
    refuse("InvalidBlockDeviceMapping", `The device '${device}' is used in more than one block-device mapping`);
  }
  const {
    SnapshotId: snapshotId,
    VolumeType: type = "gp2",
    Encrypted: encrypted = false,
    DeleteOnTermination = true,
  } = Ebs;
  const least = snapshotId === undefined ? undefined : snapshotGib(account, snapshotId);
  const size = Ebs.VolumeSize ?? least ?? missing("size or snapshotId");
  if (least && size < least) {
    refuse(
      "InvalidBlockDeviceMapping",
      `Volume of size ${size}GB is smaller than snapshot '${snapshotId}', expect size >= ${least}GB`,
    );
  }
  if (size > LARGEST_GIB[type]) invalidValue("volumeSize", size, `The most for ${type} is ${LARGEST_GIB[type]} GiB.`);
  const attachment = { instanceId: instance.id, device, deleteOnTermination: DeleteOnTermination };
  account.volumes.add({ zone: instance.zone, size, type, encrypted, snapshotId, attachment, tags });
}

function snapshotGib(account: Account, id: string): number {
  return IMAGES.find((image) => image.snapshotId === id)?.rootGib ?? completedSnapshot(account, id).size;
}

export const volumeActions = {
  DescribeVolumes: action({ VolumeIds: ids, ...paged }, (account, input, caller) => {
    const { rows, next } = describe(account, caller, account.volumes, filters, input, input.VolumeIds);
    return { Volumes: rows.map(view), ...next };
  }),

  DeleteVolume: action({ VolumeId: text }, (account, { VolumeId }) => {
    const { attachment } = account.volumes.get(VolumeId);
    if (attachment) refuse("VolumeInUse", `Volume ${VolumeId} is currently attached to ${attachment.instanceId}`);
    account.volumes.delete(VolumeId);
    return {};
  }),
};
