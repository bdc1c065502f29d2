import type { AvailabilityZone } from "@aws-sdk/client-ec2";
import type { Account } from "../account.ts";
import { action } from "../action.ts";
import { invalidValue } from "../aws-error.ts";
import { type Filters, filtered, ids, matching } from "./describe.ts";

const filters: Filters<{ name: string; serial: number }> = {
  "zone-name": (zone) => zone.name,
  "zone-type": () => "availability-zone",
  "region-name": (_zone, account) => account.region,
  "opt-in-status": () => "opt-in-not-required",
  state: () => "available",
};

export function checkZone(account: Account, zone: string | undefined): string {
  const { zones } = account;
  return (
    zones.find((one) => one === zone) ?? invalidValue("availabilityZone", zone, `The zones are: ${zones.join(", ")}.`)
  );
}

export const zoneActions = {
  DescribeAvailabilityZones: action({ ZoneNames: ids, ...filtered }, (account, input) => {
    const zones = (input.ZoneNames ?? account.zones).map((name, serial) => ({
      name: checkZone(account, name),
      serial,
    }));
    const AvailabilityZones = matching(account, zones, filters, input).map(
      ({ name }): AvailabilityZone => ({
        ZoneName: name,
        ZoneType: "availability-zone",
        RegionName: account.region,
        OptInStatus: "opt-in-not-required",
        State: "available",
      }),
    );
    return { AvailabilityZones };
  }),
};
