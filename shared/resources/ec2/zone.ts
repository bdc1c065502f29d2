import { mapped } from "../../profile.ts";
import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { zonesLookup } from "./lookups/zones.ts";

const PREFERENCES = "zone preferences";
const NAMES = "zone names";
const OF_SUBNETS = "zones of subnets";

/** Says that something will work only in one of these zones. It counts when the stack's zone is picked. */
export function preferZones(context: Context, zones: readonly string[]): void {
  if (zones.length > 0 && !zones.some(isUnknown)) context.foresee(PREFERENCES, zones.join(" "));
}

/** An interface or a volume attaches only within its zone, so everything that a root stack makes is in one. */
export function stackZone(context: Context): Promise<string> {
  const pick = async (): Promise<string> => {
    let candidates = await context.lookup(zonesLookup, "");
    const preferences = context.foreseen(PREFERENCES).map((zones) => zones.split(" "));
    for (const zones of preferences.sort((a, b) => a.length - b.length)) {
      const remaining = candidates.filter((zone) => zones.includes(zone));
      if (remaining.length > 0) candidates = remaining;
    }
    if (candidates[0] === undefined) throw context.invalid("NoZone", "No zone of the region is available.");
    return candidates[0];
  };
  return context.choose("zone", pick, { shared: true });
}

/** Takes note of an `availability_zone`, and returns the EC2 zone that it names, if it names one. */
export async function requestZone(
  context: Context,
  name: string | undefined,
  path: PropertyPath,
): Promise<string | undefined> {
  if (!name || isUnknown(name)) return undefined;
  const zone = await zoneNamed(context, name, path);
  // Subnets that have zones of their own take their servers there.
  if (zone && context.foreseen(OF_SUBNETS).includes(zone)) return zone;
  context.foresee(NAMES, zone ?? name);
  if (context.foreseen(NAMES)[0] !== (zone ?? name)) {
    const message =
      "This stack names several availability zones, but all that a stack makes is in one. Use a stack for each zone.";
    context.warn("ZonesCollapsed", message, path);
  }
  return zone;
}

/** The zone of a subnet that asks for one, which need not be the stack's. Undefined leaves it to the stack. */
export async function subnetZone(
  context: Context,
  name: string | undefined,
  path: PropertyPath,
): Promise<string | undefined> {
  if (!name || isUnknown(name)) return name || undefined;
  const zone = await zoneNamed(context, name, path);
  if (zone) context.foresee(OF_SUBNETS, zone);
  else if ((await context.lookup(zonesLookup, "", path)).length > 0) {
    const message = `"${name}" is not a zone of this region, so the subnet goes in the stack's. Map it under zones in the profile.`;
    context.warn("ZoneNotUsed", message, path);
  }
  return zone;
}

async function zoneNamed(context: Context, name: string, path: PropertyPath): Promise<string | undefined> {
  const zone =
    mapped(context.profile.zones, name) ?? (await context.lookup(zonesLookup, "", path)).find((one) => one === name);
  if (zone) preferZones(context, [zone]);
  return zone;
}
