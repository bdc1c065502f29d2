import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { originalLookup, type SnapshotView, snapshotLookup } from "./lookups/disks.ts";
import { type Image, imageLookup } from "./lookups/image.ts";
import type { Tag } from "./parts/tags.ts";
import { type VolumeFacts, volumePart } from "./parts/volume.ts";
import { isProvisioned, type StorageWish, storageFor } from "./volume-types.ts";
import { copyOf, findVolume, sizeToHold, snapshotOfImage, VOLUMES } from "./volumes.ts";
import { requestZone, stackZone } from "./zone.ts";

interface MaybeGiven {
  readonly value: string | undefined;
  readonly path: PropertyPath;
}

/** A volume resource, in any vocabulary. */
export interface VolumeWish extends StorageWish {
  readonly zone: MaybeGiven;
  readonly snapshot: MaybeGiven;
  readonly image?: MaybeGiven;
  /** A volume to copy. */
  readonly original?: MaybeGiven;
  readonly sizePath: PropertyPath;
  readonly encrypted?: boolean;
  readonly kmsKey?: string;
  readonly multiAttach?: boolean;
  readonly tags: readonly Tag[];
}

export async function ensureVolume(context: Context, wish: VolumeWish): Promise<VolumeFacts> {
  const { sizePath, multiAttach = false, tags } = wish;
  const requested = await requestZone(context, wish.zone.value, wish.zone.path);
  const { snapshot, image } = await contentOf(context, wish);
  if (!snapshot && !wish.gib)
    throw context.invalid("MissingProperty", "A volume needs a size, or something to be made from.", sizePath);
  const gib = wish.gib && sizeToHold(context, wish.gib, snapshot?.gib, sizePath);
  const { type, iops } = storageFor(
    context,
    { ...wish, gib: gib ?? snapshot?.gib },
    wish.type ? ["volume_type"] : sizePath,
  );
  if (multiAttach && !isProvisioned(type) && !isUnknown(type)) {
    const message = "EBS attaches only io1 and io2 volumes to several servers. Make volume_type one of those.";
    throw context.unsupported(message, ["multiattach"]);
  }
  const zone = await stackZone(context);
  if (requested && requested !== zone && !isUnknown(zone))
    context.warn(
      "ZoneNotUsed",
      `The volume goes in ${zone}, the stack's zone, and not in ${requested}.`,
      wish.zone.path,
    );
  const kmsKey = wish.kmsKey || undefined;
  const encrypted = wish.encrypted === true || kmsKey !== undefined;
  const spec = { zone, gib, type, iops, snapshotId: snapshot?.id, encrypted, kmsKey, multiAttach, tags };
  const facts = context.ensure(volumePart, "volume", spec);
  if (gib && facts.gib && facts.gib > gib)
    context.warn("VolumeNotShrunk", `A volume cannot shrink, so this one keeps its ${facts.gib} GiB.`, sizePath);
  context.publish(VOLUMES, facts.id, { id: facts.id, zone, gib: facts.gib, multiAttach, image, isOwn: true });
  return facts;
}

async function contentOf(context: Context, wish: VolumeWish): Promise<{ snapshot?: SnapshotView; image?: Image }> {
  const { snapshot, image, original } = wish;
  const [first, second] = [snapshot, image, original].filter((source) => source?.value);
  if (first && second)
    throw context.invalid("PropertyConflict", `Give ${first.path[0]} or ${second.path[0]}, but not both.`, second.path);
  if (snapshot.value) return { snapshot: await context.lookup(snapshotLookup, snapshot.value, snapshot.path) };
  if (image?.value) {
    const found = await context.lookup(imageLookup, image.value, image.path);
    return { snapshot: snapshotOfImage(context, found, image.path), image: found };
  }
  if (!original?.value) return {};
  const volume = await findVolume(context, { value: original.value, path: original.path }, originalLookup);
  return { snapshot: copyOf(context, volume), image: volume.image };
}
