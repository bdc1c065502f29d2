import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { type AddressFacts, addressPart } from "./parts/address.ts";
import { addressAssociationPart } from "./parts/address-association.ts";
import { automaticAddressPart } from "./parts/automatic-address.ts";
import { anyWayOutOf, wayOutOf } from "./routing.ts";
import { FLOATING_ADDRESSES, type FloatingAddress, type Nic } from "./topics.ts";

const EXPOSED_OWNERS = "resources with a floating IP";

export interface Exposure extends FloatingAddress {
  readonly routerId: string | undefined;
}

/** Makes an interface reachable at an Elastic IP. Its owner hears of that, and gives it the open form of its groups. */
export function expose(
  context: Context,
  nic: Nic,
  address: AddressFacts,
  fixedIp: string | undefined,
  path: PropertyPath,
): Exposure {
  if (nic.role === "router" || nic.externalIp !== undefined) {
    throw context.invalid(
      "PortCannotFloat",
      "A floating IP cannot go on a router's port, or on one that is on an external network.",
      path,
    );
  }
  const privateIp = fixedIp || primaryAddress(nic);
  if (![privateIp, ...nic.addresses].some(isUnknown) && !nic.addresses.includes(privateIp)) {
    throw context.invalid("AddressNotOnPort", `The port does not have the address ${privateIp}.`, path);
  }
  const wayOut = anyWayOutOf(context, nic.subnet);
  if (!wayOut) throw context.invalid("NoGateway", whyUnreachable(nic), path);
  if (nic.role === "foreign" && !isUnknown(nic.mac)) {
    context.warn(
      "ForeignPort",
      "The port is not this stack's, so its security groups stay as they are. They may not admit traffic from the internet.",
      path,
    );
  }
  const spec = { allocationId: address.id, interfaceId: nic.id, privateIp, yields: false };
  context.ensure(addressAssociationPart, "association", spec, { needs: wayOut.partIds });
  context.publish(FLOATING_ADDRESSES, nic.key, { publicIp: address.publicIp, privateIp });
  if (nic.owner) context.foresee(EXPOSED_OWNERS, nic.owner);
  return { publicIp: address.publicIp, privateIp, routerId: wayOut.routerId };
}

/** Whether a floating IP is likely to come for one of them. Only a hint: names repeat across nested stacks. */
export function expectsFloatingIp(context: Context, nics: readonly Nic[]): boolean {
  return nics.some(({ owner }) => owner !== undefined && context.foreseen(EXPOSED_OWNERS).includes(owner));
}

/**
 * Stands in for a router's SNAT by giving a server a public address. Nothing can come in by it, because the interface
 * has the inner form of its groups. That cannot be promised of a foreign interface, so one of those gets none.
 */
export function giveWayOut(context: Context, nics: readonly Nic[]): void {
  for (const nic of nics) {
    if (nic.externalIp !== undefined) return;
    const wayOut = nic.role === "own" ? wayOutOf(context, nic.subnet) : undefined;
    if (!wayOut?.snat) continue;
    const needs = wayOut.partIds;
    if (nics.length === 1) {
      context.ensure(automaticAddressPart, `way out of ${nic.id}`, { interfaceId: nic.id }, { shared: true, needs });
    } else if (
      nics.every((one) => one.externalIp === undefined && context.read(FLOATING_ADDRESSES, one.key).length === 0)
    ) {
      // EC2 lends no address to an instance with several interfaces.
      giveElasticIp(context, "way out", nic, { yields: true, needs });
    }
    return;
  }
}

/** An Elastic IP that no resource of the template stands for. Returns the address. */
export function giveElasticIp(
  context: Context,
  slot: string,
  nic: Nic,
  { yields, needs }: { yields: boolean; needs: readonly string[] },
): string {
  const { id: allocationId, publicIp } = context.ensure(addressPart, slot, { tags: [] });
  context.ensure(
    addressAssociationPart,
    slot,
    { allocationId, interfaceId: nic.id, privateIp: primaryAddress(nic), yields },
    { needs },
  );
  return publicIp;
}

function primaryAddress({ addresses: [primary = ""] }: Nic): string {
  return primary;
}

function whyUnreachable({ subnet }: Nic): string {
  return subnet.existing
    ? `A floating IP needs a subnet with a route to an internet gateway, and ${subnet.id} has none. Map the network to a public subnet in the profile.`
    : "A floating IP needs a way to the external network. Join the port's subnet, with a RouterInterface, to a Router that has external_gateway_info.";
}
