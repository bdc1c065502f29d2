import { attachVolume } from "../ec2/volumes.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";

export const volumeAttachment = defineResource({
  name: "OS::Cinder::VolumeAttachment",
  description: "Attaches a volume to a running server.",
  properties: {
    instance_uuid: string("The server.", { required: true, onChange: "update" }),
    volume_id: string("The volume.", { required: true, onChange: "update" }),
    mountpoint: string("Its device, such as /dev/vdb. By default, the next free one.", { onChange: "update" }),
  },
  attributes: {},

  async deploy(context, { instance_uuid, volume_id, mountpoint = "" }) {
    const id = await attachVolume(context, {
      server: { value: instance_uuid, path: ["instance_uuid"] },
      volume: { value: volume_id, path: ["volume_id"] },
      device: { value: mountpoint, path: ["mountpoint"] },
    });
    return { id };
  },
});
