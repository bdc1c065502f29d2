import type { Lookup } from "../../lookup.ts";

/** The region's ordinary zones, in order. It takes no argument. */
export const zonesLookup: Lookup<readonly string[]> = {
  name: "zones",
  async ask(_nothing, { cloud }) {
    const { AvailabilityZones = [] } = await cloud.ec2("DescribeAvailabilityZones", {});
    return AvailabilityZones.filter((zone) => zone.State === "available" && zone.ZoneType === "availability-zone")
      .flatMap((zone) => zone.ZoneName ?? [])
      .sort();
  },
  assume: () => [],
};
