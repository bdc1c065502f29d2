import type { Ports } from "../engine/ports.ts";
import type { Diagnostic } from "../template/diagnostics.ts";

/** The prefix of every result. Nothing under it is an upload. */
export const RESULTS = "results/";

export interface UploadPorts extends Ports {
  readonly slots: Slots;
  readonly bucket: Bucket;
}

/** Where uploads come from and results go: S3, or a folder. */
export interface Bucket {
  /** Undefined if that version is gone. */
  read(key: string, version: string): Promise<Uint8Array | undefined>;
  write(key: string, json: string): Promise<void>;
}

export interface StackName {
  readonly project: string;
  readonly name: string;
}

/** One version of one object. */
export interface Upload {
  readonly key: string;
  readonly version: string;
  /** Hexadecimal. It orders the versions of one key, and says nothing about other keys. */
  readonly sequencer: string;
  readonly time: number;
  readonly size: number;
}

export type UploadStatus = "WAITING" | "IN_PROGRESS" | "COMPLETE" | "FAILED" | "REFUSED" | "SUPERSEDED";

export interface Progress {
  /** What its result says. */
  readonly status?: UploadStatus;
  /** Tries at handing it to the engine that have ended in no answer. */
  readonly tries?: number;
  /** Where its operation is, if it was accepted: in this journal, past this entry. */
  readonly attempt?: { readonly rootId: string; readonly after: number };
  readonly warnings?: readonly Diagnostic[];
}

export interface Tracked extends Upload, Progress {}

/** All that is known of one stack's uploads. It outlives the stack, so a late event cannot bring that back. */
export interface Slot extends StackName {
  /** Counts the writes, from 1. */
  readonly revision: number;
  /** The latest of each key, in order of arrival. */
  readonly uploads: readonly Tracked[];
  /** Until then, only the handler that set this may deploy or write results. */
  readonly leasedUntil: number;
  /** Something happened while it was leased, so the holder looks again. */
  readonly isStale: boolean;
}

export interface Slots {
  get(stack: StackName): Promise<Slot | undefined>;
  /** Writes only on top of the revision before, and says whether it did. */
  put(slot: Slot): Promise<boolean>;
  /** Those with an open upload. */
  open(): Promise<readonly StackName[]>;
}

/** Whether its final result is still to be written. */
export function isOpen({ status }: Progress): boolean {
  return status === undefined || status === "WAITING" || status === "IN_PROGRESS";
}
