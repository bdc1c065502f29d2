import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
/** The names that AWS recommends for data volumes, then more that it accepts. */
const DATA_DEVICES = [
  ...LETTERS.slice(LETTERS.indexOf("f")).map((letter) => `/dev/sd${letter}`),
  ...LETTERS.map((letter) => `/dev/xvdb${letter}`),
];
const NAMED_DEVICES = "named devices";

export function isRootDevice(name: string | undefined): boolean {
  return /^(\/dev\/)?(vd|sd|xvd|hd)a1?$/.test(name ?? "");
}

/** EC2's name for a data disk: vdb is /dev/sdf, vdc is /dev/sdg, and its own names stay. */
export function dataDevice(context: Context, name: string, path: PropertyPath): string {
  if (isUnknown(name)) return name;
  // Like Nova, this takes a partition's name for that of its disk.
  const bare = name.replace(/^\/dev\//, "").replace(/\d{1,2}$/, "");
  const letter = /^vd([b-z])$/.exec(bare)?.[1];
  const isEc2Name = /^(sd[b-z]|xvd[b-z]|xvd[bc][a-z])$/.test(bare);
  const device = letter ? DATA_DEVICES[LETTERS.indexOf(letter) - 1] : isEc2Name && `/dev/${bare}`;
  if (!device) {
    const message = "A data disk's device must be one of /dev/vdb to /dev/vdz, or the same with sd or xvd for vd.";
    throw context.invalid("InvalidDevice", message, path);
  }
  context.foresee(NAMED_DEVICES, device);
  const message = `The disk is attached as ${device}, and most instance types show it as /dev/nvmeNn1, in no fixed order. A script should find it by its label, or under /dev/disk/by-id/ by the volume's id.`;
  context.warn("DeviceRenamed", message, path);
  return device;
}

/** /dev/sdf and /dev/xvdf are the same place. */
export function slotOf(device: string): string {
  return device.replace(/^(\/dev\/)?(sd|xvd)/, "");
}

export function deviceClaim(instanceId: string, device: string): string {
  return `the device ${slotOf(device)} of ${instanceId}`;
}

export function checkDeviceFree(context: Context, device: string, mapped: readonly string[], path: PropertyPath): void {
  if (isUnknown(device) || !mapped.map(slotOf).includes(slotOf(device))) return;
  const message = `The server's block device mapping has a disk at ${device} already. Name another device.`;
  throw context.invalid("DeviceTaken", message, path);
}

function freeDevices(taken: readonly string[]): string[] {
  const slots = new Set(taken.map(slotOf));
  return DATA_DEVICES.filter((device) => !slots.has(slotOf(device)));
}

export function firstFreeDevice(context: Context, taken: readonly string[], path: PropertyPath): string {
  const [device] = freeDevices(taken);
  if (!device) throw context.invalid("TooManyDisks", "The server has no device name left for this disk.", path);
  return device;
}

/** Picks once, and leaves free the names that other resources of the stack will ask for. */
export function chooseDevice(context: Context, instanceId: string, taken: readonly string[]): Promise<string> {
  return context.choose(`device on ${instanceId}`, async () => {
    const claimed = DATA_DEVICES.filter((device) => context.isClaimed(deviceClaim(instanceId, device)));
    const unavailable = [...taken, ...claimed, ...context.foreseen(NAMED_DEVICES)];
    // A volume that must leave another server first has no claim here yet, so the name is booked meanwhile.
    for (const device of freeDevices(unavailable)) {
      const holder = await context.choose(deviceClaim(instanceId, device), () => context.ownId, { shared: true });
      if (holder === context.ownId) return device;
    }
    return firstFreeDevice(context, unavailable, []);
  });
}
