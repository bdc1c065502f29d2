import type { Value, ValueMap } from "../template/value.ts";

/** What a resource has kept of the signals that it was sent, by id, oldest first. */
export type Signals = ReadonlyMap<string, Value>;

/** How a guest calls Hearth on behalf of one resource. It is steady for the resource's life. */
export interface GuestAccess {
  /** Secret. It names the resource too. */
  readonly token: string;
  /** Secret: `<origin>/guest/<token>`. Every guest route is below it. */
  readonly baseUrl: string;
  /** Secret. It takes a POST or a PUT, with no header. */
  readonly signalUrl: string;
  /** The same, for a request that has the token in X-Auth-Token. */
  readonly endpoint: string;
}

/** A resource of the root stack, as it stands. */
export interface Peer {
  readonly uid: string;
  readonly path: readonly string[];
  /** The name of its built-in type. */
  readonly implementation: string;
  readonly physicalId: string | undefined;
  readonly properties: ValueMap;
  readonly attributes: ValueMap;
  readonly remembered: unknown;
  readonly signals: Signals;
  /** Whether a secret went into its properties or metadata. */
  readonly holdsSecrets: boolean;
  dependencies(): readonly Peer[];
  /** The resource that its stack is nested behind. */
  owner(): Peer | undefined;
}

export interface SignalWait {
  /** Its status reason meanwhile, to which the deadline is added: "Waiting for …". */
  readonly reason: string;
  /** @default that of the operation */
  readonly deadline?: number;
  /** Whose signals wake it. @default its own */
  readonly from?: Peer;
}

/** A signal as it arrives. What is done through it is stored together with the signal, or not at all. */
export interface Arrival {
  /** Null if the request had no body. */
  readonly body: Value;
  readonly now: number;
  /** The resource that it is for. */
  readonly self: Peer;
  /** Whether the root stack has an operation in progress. */
  readonly busy: boolean;
  /** See `Context.peer`. */
  peer(reference: string): Peer | undefined;
  /** Sets what a resource finds in `Context.remembered`. */
  remember(resource: Peer, data: unknown): void;
  /** An error to throw, which is answered with a 400. */
  invalid(message: string): Error;
}

/** What is to become of a signal. An empty receipt drops it, and the sender is told that all is well. */
export interface Receipt {
  /** Kept in place of any with the same id. An exact repeat changes nothing, and has no event. */
  readonly keep?: { readonly id: string; readonly value: Value };
  /** The reason of an event to record. */
  readonly event?: string;
  readonly resize?: Resize;
}

/** Asks for a group to be scaled. An event says whether it is, and if the stack is busy the answer is a 409. */
export interface Resize {
  readonly group: Peer;
  /** How that event begins. */
  readonly cause: string;
  /** The size that it should have, given how many of its members have not failed. */
  sizeFrom(current: number): number;
  /** The end of the cooldown that it is in, and the length of the one that follows. */
  readonly coolsAt: number;
  readonly cooldownSeconds: number;
}
