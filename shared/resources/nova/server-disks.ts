import type { Context, PropertyPath } from "../context.ts";
import { isRootDevice } from "../ec2/devices.ts";
import { type Disks, type DiskWish, planDisks } from "../ec2/disks.ts";
import { boolean, integer, list, type PropertiesOf, record, string } from "../schema.ts";

const MIB_PER_GIB = 1024;
const LEAST_SCRATCH_GIB = 1;

const BLOCK_DEVICE = {
  volume_id: string("A volume to attach."),
  snapshot_id: string("A snapshot to make the disk from."),
  volume_size: integer("The disk's size, in GiB. Given alone, it makes a blank disk.", { min: 0 }),
  delete_on_termination: boolean("Whether the disk goes with the server. By default it stays."),
};

export const DISK_PROPERTIES = {
  block_device_mapping: list(
    "Disks to boot from or attach. The one at vda is the root disk.",
    record("A disk.", { ...BLOCK_DEVICE, device_name: string("Its device, such as vda.", { required: true }) }),
  ),
  block_device_mapping_v2: list(
    "Disks to boot from or attach.",
    record("A disk.", {
      ...BLOCK_DEVICE,
      device_name: string("Its device, such as vda. By default, the next free one."),
      image: string("An image to make the disk from.", { alias: "image_id" }),
      swap_size: integer("The size of a swap disk, in MiB.", {
        approximated: "The disk is blank, and rounded up to whole GiB. Run mkswap and swapon on it at boot.",
      }),
      ephemeral_size: integer("The size of a scratch disk, in GiB.", {
        min: 1,
        approximated: "The disk is a blank EBS volume. Format and mount it at boot.",
      }),
      ephemeral_format: string("The scratch disk's file system.", {
        allowed: ["ext2", "ext3", "ext4", "xfs", "ntfs"],
        approximated: "The disk is blank, and has 1 GiB unless ephemeral_size says more. Format it at boot.",
      }),
      device_type: string("What the guest sees.", {
        default: "disk",
        allowed: ["cdrom", "disk"],
        approximated: "EC2 has no CD-ROM drives, so the guest sees a disk.",
      }),
      disk_bus: string("The bus that it is on.", {
        allowed: ["ide", "lame_bus", "scsi", "usb", "virtio"],
        approximated: "The instance type decides, and most use NVMe.",
      }),
      boot_index: integer("0 for the root disk. EC2 tries no other."),
    }),
  ),
};

type Properties = PropertiesOf<typeof DISK_PROPERTIES> & {
  readonly image: string | undefined;
  readonly flavor: string;
};
type Mapping = Partial<Properties["block_device_mapping_v2"][number]>;

const SOURCES = ["volume_id", "snapshot_id", "image", "swap_size"] as const;

export function serverDisks(context: Context, properties: Properties): Promise<Disks> {
  const { block_device_mapping: first, block_device_mapping_v2: second, image, flavor } = properties;
  if (first.length > 0 && second.length > 0) {
    const message = "Give block_device_mapping or block_device_mapping_v2, but not both.";
    throw context.invalid("PropertyConflict", message, ["block_device_mapping_v2"]);
  }
  const wishes = [
    ...first.map((one, i) => toWish(context, one, isRootDevice(one.device_name), ["block_device_mapping", i])),
    ...second.map((one, i) => toWish(context, one, bootsFrom(one, image), ["block_device_mapping_v2", i])),
  ];
  const root = wishes.find((wish) => wish.isRoot && (wish.volume || wish.snapshot || wish.image));
  if (root && image) context.warn("ImageNotUsed", "The server boots from its mapped disk, not from image.", ["image"]);
  return planDisks(context, wishes, flavor);
}

function bootsFrom(mapping: Mapping, serverImage: string | undefined): boolean {
  const { boot_index, device_name, volume_id, snapshot_id, image } = mapping;
  if (boot_index !== undefined) return boot_index === 0;
  return isRootDevice(device_name) || (!serverImage && !device_name && Boolean(volume_id || snapshot_id || image));
}

function toWish(context: Context, mapping: Mapping, isRoot: boolean, path: PropertyPath): DiskWish {
  const { swap_size, ephemeral_size, ephemeral_format } = mapping;
  const scratchGib = ephemeral_size ?? (ephemeral_format && LEAST_SCRATCH_GIB);
  const sources = [...SOURCES.filter((name) => mapping[name]), ...(scratchGib ? ["ephemeral_size"] : [])];
  if (sources.length > 1)
    throw context.invalid("PropertyConflict", `Give ${sources[0]} or ${sources[1]}, but not both.`, path);
  const localGib = swap_size ? Math.ceil(swap_size / MIB_PER_GIB) : scratchGib;
  return {
    path,
    isRoot,
    device: mapping.device_name,
    volume: mapping.volume_id,
    snapshot: mapping.snapshot_id,
    image: mapping.image,
    gib: mapping.volume_size || localGib,
    // What Nova keeps on the host goes with the server: swap, scratch, and a root disk that is only resized.
    deleteOnTermination: mapping.delete_on_termination ?? (localGib !== undefined || (isRoot && sources.length === 0)),
  };
}
