import { compareText } from "../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isList, isMap, type Plain, toValue, type Value } from "../../template/value.ts";
import type { Context } from "../context.ts";
import type { ResourceType } from "../resource-type.ts";
import { FLOATING_ADDRESSES, type Nic } from "./topics.ts";
import { networkView, subnetView } from "./views.ts";

// The address that a server has only as a way out is never listed: nothing can reach the server by it.

interface Listed {
  readonly nic: Nic;
  readonly address: string;
  readonly type: "fixed" | "floating";
}

/** The addresses at which the internet is meant to reach a server. */
export function publicAddressesOf(context: Context, nics: readonly Nic[]): string[] {
  return nics.flatMap((nic) => nic.externalIp ?? floatingAddressesOf(context, nic));
}

/** The addresses that OpenStack would show on a port. */
export function fixedAddressesOf(nic: Nic): readonly string[] {
  return nic.externalIp === undefined ? nic.addresses : [nic.externalIp];
}

/** Nova's attributes. Each network is listed under both its name and its id. */
export function addressAttributes(
  context: Context,
  nics: readonly Nic[],
): Record<"addresses" | "networks" | "first_address", Value> {
  const names = nics.map((nic) => nic.subnet.network.name);
  if (names.some(isUnknown)) return { addresses: UNKNOWN, networks: UNKNOWN, first_address: UNKNOWN };
  const byNetwork = new Map<string, Listed[]>();
  for (const nic of nics) {
    const listed = [
      ...fixedAddressesOf(nic).map((address): Listed => ({ nic, address, type: "fixed" })),
      ...floatingAddressesOf(context, nic).map((address): Listed => ({ nic, address, type: "floating" })),
    ];
    const { name, id } = nic.subnet.network;
    for (const key of new Set([name, id])) byNetwork.set(key, [...(byNetwork.get(key) ?? []), ...listed]);
  }
  const shown = (view: (entry: Listed) => Plain): Value =>
    new Map([...byNetwork].map(([key, entries]) => [key, toValue(entries.map(view))]));
  return {
    addresses: shown(addressView),
    networks: shown(({ address }) => address),
    first_address: byNetwork.get(names.sort(compareText).at(-1) ?? "")?.[0]?.address ?? "",
  };
}

/**
 * A server that names no network got the project's only one in OpenStack, and its template asks for addresses under
 * that network's name. Here it has one interface too, so any name leads to that.
 */
export const addressPath: NonNullable<ResourceType["attributePath"]> = (name, path, { properties, attributes }) => {
  const byNetwork = attributes.get(name);
  if ((name !== "addresses" && name !== "networks") || !isMap(byNetwork) || typeof path[0] !== "string") return path;
  const written = properties.get("networks") ?? [];
  const isChosenForIt = (entry: Value): boolean => isMap(entry) && entry.get("allocate_network") === "auto";
  const [only] = byNetwork.keys();
  return only !== undefined && isList(written) && written.every(isChosenForIt) ? [only, ...path.slice(1)] : path;
};

function floatingAddressesOf(context: Context, nic: Nic): string[] {
  const ours = context.read(FLOATING_ADDRESSES, nic.key).map(({ publicIp }) => publicIp);
  if (nic.floatingIp !== undefined) return [nic.floatingIp, ...ours];
  return ours.length === 0 && nic.existingPublicIp ? [nic.existingPublicIp] : ours;
}

function addressView({ nic, address, type }: Listed): Plain {
  const common = { addr: address, version: 4, "OS-EXT-IPS:type": type, "OS-EXT-IPS-MAC:mac_addr": nic.mac };
  if (type === "floating") return { ...common, port: null };
  return { ...common, port: nic.id, subnets: [subnetView(nic.subnet)], network: networkView(nic.subnet.network) };
}
