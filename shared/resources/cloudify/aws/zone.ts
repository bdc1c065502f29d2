import { mapped } from "../../../profile.ts";
import { isUnknown } from "../../../template/unknown.ts";
import { zonesLookup } from "../../ec2/lookups/zones.ts";
import { stackZone } from "../../ec2/zone.ts";
import type { Turn } from "../task.ts";
import { CONFIG, isSet } from "./operation.ts";

/** Another region's zone becomes this region's of the same letter, so that what was apart stays apart. */
export async function zoneFor({ context, self }: Turn, wanted: string | undefined): Promise<string> {
  if (wanted === undefined) return stackZone(context);
  const name = mapped(context.profile.zones, wanted) ?? wanted;
  const zones = await context.lookup(zonesLookup, "");
  if (isUnknown(name) || zones.length === 0 || zones.includes(name)) return name;
  const path = [...CONFIG, "AvailabilityZone"];
  const letter = /^[a-z]{2}(?:-[a-z]+)+-\d([a-z])$/.exec(name)?.[1];
  const namesake = zones.find((zone) => letter && zone.endsWith(letter));
  const zone = namesake ?? (isSet(self, "use_available_zones") ? zones[0] : undefined);
  if (!zone) {
    const message = `"${name}" is not an available zone here. Name one of ${zones.join(", ")}, or map it under zones in the profile.`;
    throw context.invalid("UnknownZone", message, path);
  }
  context.warn("ZoneNotUsed", `"${name}" is not an available zone here, so ${zone} takes its place.`, path);
  return zone;
}
