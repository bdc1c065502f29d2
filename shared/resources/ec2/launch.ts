import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { type Flavor, flavorLookup } from "./lookups/flavor.ts";
import { type Image, imageLookup } from "./lookups/image.ts";
import { keyPairLookup } from "./lookups/key-pair.ts";
import { type InstanceFacts, instancePart } from "./parts/instance.ts";
import type { Tag } from "./parts/tags.ts";
import { expectsFloatingIp, giveWayOut } from "./public-addresses.ts";
import { publicAddressesOf } from "./server-addresses.ts";
import { NICS_OF_SERVER, type Nic } from "./topics.ts";
import { type Boot, digestOf, encodeUserData } from "./user-data.ts";
import { preferZones, requestZone } from "./zone.ts";

export interface MachineNames {
  readonly image: string;
  readonly flavor: string;
  readonly key_name: string | undefined;
  readonly availability_zone: string | undefined;
}

export interface Machine {
  readonly image: Image;
  readonly flavor: Flavor;
  readonly keyName: string | undefined;
  readonly zone: string | undefined;
}

export interface Launch {
  readonly machine: Machine;
  readonly nics: readonly Nic[];
  readonly boot: Boot;
  readonly rebuildsForScript: boolean;
  readonly tags: readonly Tag[];
}

/** Finds what a server's names mean. It comes before the interfaces, since it bears on the stack's zone. */
export async function resolveMachine(context: Context, names: MachineNames): Promise<Machine> {
  const [image, flavor, keyName, zone] = await Promise.all([
    context.lookup(imageLookup, names.image, ["image"]),
    context.lookup(flavorLookup, names.flavor, ["flavor"]),
    names.key_name ? context.lookup(keyPairLookup, names.key_name, ["key_name"]) : undefined,
    requestZone(context, names.availability_zone, ["availability_zone"]),
  ]);
  if (image.architecture && flavor.architectures.length > 0 && !flavor.architectures.includes(image.architecture)) {
    const message = `The image is for ${image.architecture}, which ${flavor.instanceType} cannot run. Map the image or the flavor to another in the profile.`;
    throw context.invalid("ArchitectureMismatch", message, ["flavor"]);
  }
  preferZones(context, flavor.zones);
  return { image, flavor, keyName, zone };
}

export function launch(context: Context, { machine, nics, boot, rebuildsForScript, tags }: Launch): InstanceFacts {
  checkInterfaces(context, machine, nics);
  const { image, flavor, keyName } = machine;
  const spec = {
    imageId: image.id,
    instanceType: flavor.instanceType,
    keyName,
    interfaceIds: nics.map((nic) => nic.id),
    rootDisk: image.rootDisk && { ...image.rootDisk, gib: Math.max(image.rootDisk.gib, flavor.rootGib ?? 0) },
    userData: encodeUserData(context, boot),
    script: digestOf(boot.userData),
    rebuildsForScript,
    publicAddresses: publicAddressesOf(context, nics),
    tags,
  };
  // Boot scripts need the way out at once. But Elastic IPs are scarce, so none is taken while a floating IP is coming.
  const canWait = nics.length > 1 && expectsFloatingIp(context, nics);
  if (!canWait) giveWayOut(context, nics);
  const instance = context.ensure(instancePart, "instance", spec);
  if (canWait) giveWayOut(context, nics);
  for (const nic of nics) context.publish(NICS_OF_SERVER, instance.id, nic);
  return instance;
}

function checkInterfaces(context: Context, { flavor, zone }: Machine, nics: readonly Nic[]): void {
  const path = ["networks"];
  const distinct = (values: readonly string[]): string[] => [...new Set(values.filter((value) => !isUnknown(value)))];
  if (nics.some((nic) => nic.role === "router")) {
    throw context.unsupported(
      "A port has its subnet's first address, which EC2 keeps for the router. Give the port another.",
      path,
    );
  }
  if (flavor.mostInterfaces !== undefined && nics.length > flavor.mostInterfaces) {
    const message = `The server has ${nics.length} interfaces, and ${flavor.instanceType} takes ${flavor.mostInterfaces}. Map its flavor to a larger instance type in the profile.`;
    throw context.invalid("TooManyInterfaces", message, path);
  }
  const vpcs = distinct(nics.map((nic) => nic.subnet.vpc.key));
  if (vpcs.length > 1) {
    throw context.unsupported(
      `The server's networks are in different VPCs (${vpcs.join(" and ")}). Put it on existing networks of one VPC, or on the stack's own networks within one private range.`,
      path,
    );
  }
  const zones = distinct(nics.map((nic) => nic.subnet.zone));
  const [actual] = zones;
  if (zones.length > 1) {
    throw context.unsupported(
      `The server's networks are in ${zones.join(" and ")}, and an instance is in one zone. Map them to subnets of one zone.`,
      path,
    );
  }
  if (actual && flavor.zones.length > 0 && !flavor.zones.includes(actual)) {
    throw context.invalid(
      "FlavorNotInZone",
      `${actual} does not offer ${flavor.instanceType}. Map the flavor to another instance type in the profile.`,
      ["flavor"],
    );
  }
  if (actual && zone && actual !== zone) {
    context.warn("ZoneNotUsed", `The server goes in ${actual}, where its network is, and not in ${zone}.`, [
      "availability_zone",
    ]);
  }
}
