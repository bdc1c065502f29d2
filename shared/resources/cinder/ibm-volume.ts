import { defineResource } from "../resource-type.ts";
import { boolean, integer, string } from "../schema.ts";
import { deployVolume, describeVolume, VOLUME_ATTRIBUTES, VOLUME_PROPERTIES } from "./volume.ts";
import { volumeAttachment } from "./volume-attachment.ts";

export const ibmVolume = defineResource({
  name: "IBM::EC2::Volume",
  description: "OS::Cinder::Volume, with a few properties and attributes that only EC2 has.",
  properties: {
    ...VOLUME_PROPERTIES,
    encrypted: boolean("Whether to encrypt it even where the account does not by default.", { default: false }),
    iops: integer("Its rate of operations, on gp3, io1 and io2.", { min: 1, onChange: "update" }),
    master_key: string("The ARN of the KMS key to encrypt it with."),
  },
  attributes: {
    ...VOLUME_ATTRIBUTES,
    create_time: "When it was made.",
    id: "The volume's id.",
    iops: "Its rate of operations, as a string.",
    region: "Its region.",
    type: "Its EBS type.",
    zone: "Its zone.",
  },
  canSnapshot: true,
  describeExternal: describeVolume,

  deploy(context, properties) {
    const { encrypted, iops, master_key } = properties;
    return deployVolume(context, properties, { encrypted, iops, kmsKey: master_key });
  },
});

export const ibmVolumeAttachment = defineResource({ ...volumeAttachment, name: "IBM::EC2::VolumeAttachment" });
