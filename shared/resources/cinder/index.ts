import { bootImagePart } from "../ec2/parts/boot-image.ts";
import { volumePart } from "../ec2/parts/volume.ts";
import { volumeAttachmentPart } from "../ec2/parts/volume-attachment.ts";
import { sourceSnapshotPart, volumeSnapshotPart } from "../ec2/parts/volume-snapshot.ts";
import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";
import { cfnVolume, cfnVolumeAttachment } from "./cfn-volume.ts";
import { ibmVolume, ibmVolumeAttachment } from "./ibm-volume.ts";
import { volume } from "./volume.ts";
import { volumeAttachment } from "./volume-attachment.ts";

export const VOLUME_PARTS: readonly PartKind[] = [
  bootImagePart,
  sourceSnapshotPart,
  volumeAttachmentPart,
  volumePart,
  volumeSnapshotPart,
];

export const VOLUME_TYPES: readonly ResourceType[] = [
  cfnVolume,
  cfnVolumeAttachment,
  ibmVolume,
  ibmVolumeAttachment,
  volume,
  volumeAttachment,
];
