import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { dataDevice, firstFreeDevice, slotOf } from "./devices.ts";
import { type SnapshotView, snapshotLookup } from "./lookups/disks.ts";
import { flavorLookup } from "./lookups/flavor.ts";
import { type Image, imageLookup } from "./lookups/image.ts";
import { BOOT_IMAGE_DEVICE, bootImagePart } from "./parts/boot-image.ts";
import { type InstanceDisks, type MappedVolume, type NewDisk, ONLY_ROOT } from "./parts/instance-disks.ts";
import { checkSize } from "./volume-types.ts";
import {
  ATTACHMENTS,
  checkSameZone,
  copyOf,
  findVolume,
  HOSTS,
  sizeToHold,
  snapshotOfImage,
  type Volume,
  warnIfInUse,
} from "./volumes.ts";
import { preferZones } from "./zone.ts";

/** One entry of a block device mapping. It has one source at most; with none it is blank. */
export interface DiskWish {
  readonly path: PropertyPath;
  readonly isRoot: boolean;
  readonly device: string | undefined;
  readonly gib: number | undefined;
  readonly volume?: string;
  readonly snapshot?: string;
  readonly image?: string;
  readonly deleteOnTermination: boolean;
}

/** What `launch` takes. */
export interface Disks {
  /** The image to launch, if the root disk's source decides it. */
  readonly image: Image | undefined;
  readonly rootGib: number | undefined;
  readonly layout: InstanceDisks;
  /** The zone of each mapped volume. */
  readonly zones: readonly { readonly zone: string; readonly path: PropertyPath }[];
}

export const NO_DISKS: Disks = { image: undefined, rootGib: undefined, layout: ONLY_ROOT, zones: [] };

/** Finds what the mappings name. It comes before the interfaces, since a volume that exists fixes the stack's zone. */
export async function planDisks(context: Context, wishes: readonly DiskWish[], flavor: string): Promise<Disks> {
  const [root, secondRoot] = wishes.filter((wish) => wish.isRoot);
  if (secondRoot)
    throw context.invalid("SeveralRootDisks", "A server has only one disk to boot from.", secondRoot.path);
  const found = await context.each(wishes, async (wish) => ({ wish, ...(await sourceOf(context, wish)) }));
  checkMappedOnce(context, found);
  const zones = found.flatMap(({ wish, volume }) => (volume ? { zone: volume.zone, path: wish.path } : []));
  const made: NewDisk[] = [];
  const volumes: MappedVolume[] = [];
  const data = found.filter(({ wish }) => wish !== root);
  for (const { wish, volume, image, snapshot, device } of withDevices(context, data)) {
    if (volume) volumes.push({ ...mappedVolume(context, wish, volume), device });
    else {
      const content = image ? snapshotOfImage(context, image, wish.path) : snapshot;
      if (!content && !wish.gib)
        throw context.invalid("MissingProperty", "A disk needs a size, or something to be made from.", wish.path);
      const gib = sizeToHold(context, wish.gib, content?.gib, wish.path);
      made.push({ ...newDisk(context, wish), device, gib, snapshotId: content?.id });
    }
  }
  const boot = found.find(({ wish }) => wish === root);
  if (!boot) return { ...NO_DISKS, layout: { ...ONLY_ROOT, made, volumes }, zones };
  const { wish, volume } = boot;
  const image = await bootImage(context, boot, flavor);
  const rootLayout = volume ? { bootVolume: mappedVolume(context, wish, volume) } : { root: newDisk(context, wish) };
  const rootGib = volume ? undefined : sizeToHold(context, wish.gib, image?.rootDisk?.gib, wish.path);
  return { image, rootGib, layout: { ...ONLY_ROOT, ...rootLayout, made, volumes }, zones };
}

export function checkDiskZones(context: Context, { zones }: Disks, serverZone: string): void {
  for (const { zone, path } of zones) checkSameZone(context, zone, serverZone, path);
}

/** Tells attachments which devices are taken, and volumes where they are attached. */
export function announceDisks(context: Context, { layout }: Disks, id: string, zone: string, rootDevice = ""): void {
  const { bootVolume, made, volumes } = layout;
  context.publish(HOSTS, id, { id, zone, devices: [...made, ...volumes].map(({ device }) => device) });
  for (const { volumeId, device } of bootVolume ? [{ ...bootVolume, device: rootDevice }, ...volumes] : volumes)
    context.publish(ATTACHMENTS, volumeId, { instanceId: id, device });
}

interface Source {
  readonly volume?: Volume;
  readonly image?: Image;
  readonly snapshot?: SnapshotView;
}

async function sourceOf(context: Context, { volume, image, snapshot, gib, path }: DiskWish): Promise<Source> {
  if (image) return { image: await context.lookup(imageLookup, image, path) };
  if (snapshot) return { snapshot: await context.lookup(snapshotLookup, snapshot, path) };
  if (!volume) return {};
  const found = await findVolume(context, { value: volume, path });
  preferZones(context, [found.zone]);
  if (gib && found.gib && gib !== found.gib)
    context.warn("SizeIgnored", "volume_size has no effect on a volume that exists already.", path);
  return { volume: found };
}

/** Those with a device name get theirs first. */
function withDevices<Disk extends { wish: DiskWish }>(context: Context, disks: Disk[]): (Disk & { device: string })[] {
  const named = disks.map(({ wish }) => wish.device && dataDevice(context, wish.device, wish.path));
  const taken = named.flatMap((device) => device || []);
  const slots = new Set<string>();
  return disks.map((disk, i) => {
    const device = named[i] || firstFreeDevice(context, taken, disk.wish.path);
    if (slots.has(slotOf(device)) && !isUnknown(device))
      throw context.invalid("DeviceTaken", `Two disks of the server would be ${device}.`, disk.wish.path);
    slots.add(slotOf(device));
    taken.push(device);
    return { ...disk, device };
  });
}

function checkMappedOnce(context: Context, disks: readonly (Source & { wish: DiskWish })[]): void {
  const seen = new Set<string>();
  for (const { wish, volume } of disks) {
    if (!volume || volume.id === UNKNOWN) continue;
    if (seen.has(volume.id))
      throw context.invalid("VolumeMappedTwice", "The server has this volume already, as another disk.", wish.path);
    seen.add(volume.id);
  }
}

function newDisk(context: Context, wish: DiskWish): InstanceDisks["root"] {
  checkSize(context, wish.gib || undefined, wish.path);
  if (!wish.deleteOnTermination) {
    const message =
      "This disk stays in the account when the server is deleted or replaced, and is paid for until you delete it. Set it to be deleted on termination, or make it a volume resource.";
    context.warn("DiskOutlivesServer", message, wish.path);
  }
  return { kept: !wish.deleteOnTermination };
}

function mappedVolume(context: Context, wish: DiskWish, volume: Volume): Omit<MappedVolume, "device"> {
  warnIfInUse(context, volume, wish.path);
  if (wish.deleteOnTermination && volume.isOwn) {
    const message = "The volume is a resource of this stack, so it goes when that resource does, not with the server.";
    context.warn("VolumeOutlivesServer", message, wish.path);
  }
  return { volumeId: volume.id, multiAttach: volume.multiAttach, kept: volume.isOwn || !wish.deleteOnTermination };
}

/** EC2 launches only from an AMI. Undefined leaves it to the server's own image. */
async function bootImage(context: Context, source: Source, flavor: string): Promise<Image | undefined> {
  const { volume } = source;
  const image = source.image ?? volume?.image;
  if (image) return image;
  const snapshot = volume ? copyOf(context, volume) : source.snapshot;
  if (!snapshot) return undefined;
  const { architectures } = await context.lookup(flavorLookup, flavor, ["flavor"]);
  const architecture = architectures.includes("arm64") ? "arm64" : "x86_64";
  const { id } = context.ensure(bootImagePart, "boot image", { snapshotId: snapshot.id, architecture });
  const rootDisk = snapshot.gib === undefined ? undefined : { device: BOOT_IMAGE_DEVICE, gib: snapshot.gib };
  return { id, architecture, rootDisk };
}
