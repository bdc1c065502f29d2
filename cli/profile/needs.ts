import type { Rehearsed } from "../../shared/engine/rehearse.ts";
import type { Profile } from "../../shared/profile.ts";
import { namesIn, searchLookup } from "../../shared/resources/cloudify/aws/images.ts";
import { hostLookup, originalLookup, snapshotLookup, volumeLookup } from "../../shared/resources/ec2/lookups/disks.ts";
import { flavorLookup } from "../../shared/resources/ec2/lookups/flavor.ts";
import { imageLookup } from "../../shared/resources/ec2/lookups/image.ts";
import { keyPairLookup } from "../../shared/resources/ec2/lookups/key-pair.ts";
import { groupLookup } from "../../shared/resources/ec2/lookups/security-group.ts";
import { networkLookup, subnetLookup } from "../../shared/resources/ec2/lookups/subnets.ts";
import type { Lookup } from "../../shared/resources/lookup.ts";
import { isUnknown } from "../../shared/template/unknown.ts";
import { isMap, type Value } from "../../shared/template/value.ts";
import { rehearseFile } from "../offline.ts";
import type { PackOptions } from "../packer.ts";

/** A section of the profile that maps names. */
export type Section = Exclude<keyof Profile, "external_networks" | "vpc" | "key_name" | "allow_imdsv1">;
type Kind =
  Section | "image_searches" | "external_networks" | "key_pairs" | "parameters_without_values" | "invalid_templates";

const LOOKUPS: readonly (readonly [Lookup, Kind])[] = [
  [imageLookup, "images"],
  [flavorLookup, "flavors"],
  [networkLookup, "networks"],
  [subnetLookup, "subnets"],
  [groupLookup, "security_groups"],
  [hostLookup, "servers"],
  [volumeLookup, "volumes"],
  [originalLookup, "volumes"],
  [snapshotLookup, "snapshots"],
  [keyPairLookup, "key_pairs"],
];

/** By resource type, the way to the property that names an external network. Any name does, so nothing looks it up. */
const EXTERNAL_NETWORKS: ReadonlyMap<string, readonly (readonly string[])[]> = new Map([
  ["OS::Neutron::FloatingIP", [["floating_network"], ["floating_network_id"]]],
  ["OS::Neutron::Router", [["external_gateway_info", "network"]]],
  ["OS::Neutron::RouterGateway", [["network"], ["network_id"]]],
  ["OS::Nova::FloatingIP", [["pool"]]],
]);

/** The names that some templates use for things that they do not make. */
export class Needs {
  private readonly names = new Map<Kind, Set<string>>();

  of(kind: Kind): string[] {
    const names = [...(this.names.get(kind) ?? [])].sort();
    // A server on an external network gets a public subnet of the home VPC.
    return kind === "networks" ? names.filter((name) => !this.names.get("external_networks")?.has(name)) : names;
  }

  async addTemplate(file: string, options: PackOptions): Promise<void> {
    const profile = {
      zones: this.watch("zones"),
      regions: this.watch("regions"),
      volume_types: this.watch("volume_types"),
    };
    const rehearsed = await rehearseFile(file, options, profile);
    if (!rehearsed.isValid) this.add("invalid_templates", file);
    this.addLookups(rehearsed);
    this.addExternalNetworks(rehearsed);
    const { program } = rehearsed;
    for (const [name, parameter] of program?.template.parameters ?? []) {
      if (parameter.default === undefined && !program?.parameters.has(name))
        this.add("parameters_without_values", name);
    }
  }

  /** An empty section that notes each name sought in it, for those that resources read with no lookup. */
  private watch(section: Section): Record<string, string> {
    const getOwnPropertyDescriptor = (_: object, name: string | symbol): undefined => void this.add(section, name);
    return new Proxy({}, { getOwnPropertyDescriptor });
  }

  private addLookups({ rehearsal: { assumed } }: Rehearsed): void {
    for (const [lookup, kind] of LOOKUPS) for (const name of assumed.get(lookup.name) ?? []) this.add(kind, name);
    for (const query of assumed.get(searchLookup.name) ?? []) {
      if (!isUnknown(query)) this.add("image_searches", namesIn(JSON.parse(query))[0]);
    }
  }

  private addExternalNetworks({ outcome }: Rehearsed): void {
    const step = (value: Value | undefined, key: string): Value | undefined =>
      isMap(value) ? value.get(key) : undefined;
    for (const { implementation, properties } of outcome.resources.all()) {
      for (const path of EXTERNAL_NETWORKS.get(implementation) ?? [])
        this.add("external_networks", path.reduce(step, properties));
    }
  }

  private add(kind: Kind, name: unknown): void {
    if (typeof name !== "string" || name === "" || isUnknown(name)) return;
    this.names.set(kind, (this.names.get(kind) ?? new Set<string>()).add(name));
  }
}
