import { isUnknown } from "../../template/unknown.ts";
import type { Context, PropertyPath } from "../context.ts";
import { ensureAddress } from "./early-addresses.ts";
import { addressLookup } from "./lookups/address.ts";
import { type AddressFacts, addressPart } from "./parts/address.ts";
import { addressAssociationPart } from "./parts/address-association.ts";
import { automaticAddressPart } from "./parts/automatic-address.ts";
import { anyWayOutOf, wayOutOf } from "./routing.ts";
import {
  ADDRESSES,
  EXPOSURE_OF_ADDRESS,
  type Exposure,
  FLOATING_ADDRESSES,
  findNamed,
  type Nic,
  publishNamed,
  type Subnet,
  type WayOut,
} from "./topics.ts";

const EXPOSED_OWNERS = "resources with a floating IP";

/** The Elastic IP that a resource stands for. */
export function allocateAddress(context: Context): AddressFacts {
  const address = ensureAddress(context);
  publishNamed(context, ADDRESSES, { ...address, name: address.publicIp });
  return address;
}

/** One of the stack's floating IPs, or else an Elastic IP that exists, by id or by address. */
export async function findAddress(context: Context, reference: string, path: PropertyPath): Promise<AddressFacts> {
  return findNamed(context, ADDRESSES, reference, path) ?? context.lookup(addressLookup, reference, path);
}

/** Makes an interface reachable at an Elastic IP. Its owner hears of that, and gives it the open form of its groups. */
export function expose(
  context: Context,
  nic: Nic,
  address: AddressFacts,
  fixedIp: string | undefined,
  path: PropertyPath,
  slot = "association",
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
  const wayOut = requireWayOut(context, nic.subnet, path);
  if (nic.role === "foreign" && !isUnknown(nic.mac)) {
    context.warn(
      "ForeignPort",
      "The port is not this stack's, so its security groups stay as they are. They may not admit traffic from the internet.",
      path,
    );
  }
  const spec = { allocationId: address.id, interfaceId: nic.id, privateIp, yields: false };
  const { associationId, ownerId } = context.ensure(addressAssociationPart, slot, spec, { needs: wayOut.partIds });
  context.publish(FLOATING_ADDRESSES, nic.key, { publicIp: address.publicIp, privateIp });
  if (nic.owner) context.foresee(EXPOSED_OWNERS, nic.owner);
  const exposure = {
    publicIp: address.publicIp,
    privateIp,
    interfaceId: nic.id,
    routerId: wayOut.routerId,
    associationId,
    ownerId,
  };
  context.publish(EXPOSURE_OF_ADDRESS, address.id, exposure);
  return exposure;
}

/** The way out of a subnet that a floating IP leads into. */
export function requireWayOut(context: Context, subnet: Subnet, path: PropertyPath): WayOut {
  const wayOut = anyWayOutOf(context, subnet);
  if (!wayOut) throw context.invalid("NoGateway", whyUnreachable(subnet), path);
  return wayOut;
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
    if (!wayOut || !(nic.subnet.assignsPublicIps ?? wayOut.snat)) continue;
    const needs = wayOut.partIds;
    if (nics.length === 1) {
      context.ensure(automaticAddressPart, `way out of ${nic.id}`, { interfaceId: nic.id }, { shared: true, needs });
    } else if (!nics.some((one) => isExposed(context, one))) {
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

function isExposed(context: Context, { externalIp, floatingIp, key }: Nic): boolean {
  return (externalIp ?? floatingIp) !== undefined || context.read(FLOATING_ADDRESSES, key).length > 0;
}

function primaryAddress({ addresses: [primary = ""] }: Nic): string {
  return primary;
}

function whyUnreachable(subnet: Subnet): string {
  return subnet.existing
    ? `A floating IP needs a subnet with a route to an internet gateway, and ${subnet.id} has none. Map the network to a public subnet in the profile.`
    : "A floating IP needs a way to the external network. Join the port's subnet, with a RouterInterface, to a Router that has external_gateway_info.";
}
