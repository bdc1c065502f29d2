import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import type { Context, PropertyPath, Topic } from "../context.ts";
import type { Tag } from "./parts/tags.ts";
import type { Rule } from "./rule.ts";

// What the network's resources tell each other. All of it is stored.

/** Something that a template may refer to by id or by name. */
export interface Named {
  readonly id: string;
  readonly name: string;
}

export interface Network extends Named {
  readonly portSecurity: boolean;
}

export interface Vpc {
  /** Names it among the stack's shared parts, even before it has an id. */
  readonly key: string;
  readonly id: string;
  /** The addresses that count as inside. */
  readonly ranges: readonly string[];
  /** Given only for the stack's own VPCs, where the default group is as EC2 made it. */
  readonly defaultGroupId: string | undefined;
}

export interface Pool {
  readonly start: string;
  readonly end: string;
}

export interface Subnet extends Named {
  readonly cidr: string;
  readonly zone: string;
  readonly pools: readonly Pool[];
  readonly vpc: Vpc;
  readonly network: Network;
  /** Present if the stack did not make it. It is public if it has a route to an internet gateway. */
  readonly existing?: { readonly isPublic: boolean };
}

export interface Router extends Named {
  readonly tags: readonly Tag[];
}

export interface Gateway {
  /** Servers with no floating IP can reach the internet too. */
  readonly snat: boolean;
}

/** How a subnet reaches the internet. */
export interface WayOut extends Gateway {
  readonly routerId: string | undefined;
  /** The parts that a public address depends on. */
  readonly partIds: readonly string[];
}

/** A security group, which has no VPC until an interface uses it. A rule's peer may be a group's id or name. */
export interface Group extends Named {
  readonly description: string;
  readonly rules: readonly Rule[];
}

/** A port, or an interface that a server made for itself. */
export interface Nic {
  readonly id: string;
  /** Stands for it before it has an id. */
  readonly key: string;
  readonly subnet: Subnet;
  readonly addresses: readonly string[];
  readonly mac: string;
  /** A `foreign` one is not the stack's. A `router` one is a router's own address, and has no interface on EC2. */
  readonly role: "own" | "foreign" | "router";
  /** The name of the resource that made it. */
  readonly owner?: string;
  /** Its public address, if it is plugged straight into an external network. */
  readonly externalIp?: string;
  /** The public address that it was found with, on a server that is not the stack's. */
  readonly existingPublicIp?: string;
}

export interface FloatingAddress {
  readonly publicIp: string;
  readonly privateIp: string;
}

// By id and by name.
export const NETWORKS: Topic<Network> = { name: "network" };
export const SUBNETS: Topic<Subnet> = { name: "subnet" };
export const ROUTERS: Topic<Router> = { name: "router" };
export const GROUPS: Topic<Group> = { name: "security group" };
export const NICS: Topic<Nic & Named> = { name: "port" };

// By the id of what they belong to.
export const SUBNETS_OF_NETWORK: Topic<Subnet> = { name: "subnets of network" };
export const PORTS_OF_NETWORK: Topic<Named> = { name: "ports of network" };
export const GATEWAY_OF_ROUTER: Topic<Gateway> = { name: "gateway of router" };
export const WAY_OUT_OF_SUBNET: Topic<WayOut> = { name: "way out of subnet" };

/** By the interface's key. */
export const FLOATING_ADDRESSES: Topic<FloatingAddress> = { name: "floating addresses" };

export function publishNamed<Note extends Named>(context: Context, topic: Topic<Note>, note: Note): void {
  for (const key of new Set([note.id, note.name])) if (key && key !== UNKNOWN) context.publish(topic, key, note);
}

/** The one thing of the root stack with this id or name, if there is any. */
export function findNamed<Note extends Named>(
  context: Context,
  topic: Topic<Note>,
  reference: string,
  path: PropertyPath,
): Note | undefined {
  if (reference === UNKNOWN) return undefined;
  const notes = context.awaitNotes(topic, reference);
  if (notes.length <= 1 || isUnknown(reference)) return notes[0];
  const message = `More than one ${topic.name} in this stack is named "${reference}". Refer to it with get_resource.`;
  throw context.invalid("AmbiguousName", message, path);
}

/** The notes under something's id, once all that refer to it, by id or by name, have been heard from. */
export function awaitNotesAbout<Note>(context: Context, topic: Topic<Note>, { id, name }: Named): readonly Note[] {
  if (name && name !== UNKNOWN) context.awaitNotes(topic, name);
  return context.awaitNotes(topic, id);
}
