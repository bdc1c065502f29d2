import { randomUUID } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { parse, stringify } from "devalue";
import type { Blobs } from "./blobs.ts";
import type { Envelope } from "./envelope.ts";
import type { Key } from "./items.ts";

/** An item holds two records at most, and DynamoDB's limit is 400 KB. */
const MOST_INLINE_BYTES = 180_000;

/** A record as an item holds it: its encrypted bytes, or the name of the blob that has them. */
export type Sealed = { readonly key: Uint8Array } & ({ readonly bytes: Uint8Array } | { readonly blob: string });

/** Serialises, compresses and encrypts records. A sealed record opens only in the item that it was sealed for. */
export class Sealer {
  constructor(
    private readonly envelope: Envelope,
    private readonly blobs: Blobs,
  ) {}

  /** A large record goes to a blob in `folder`. */
  async seal(item: Key, record: unknown, folder: string): Promise<Sealed> {
    const { wrappedKey: key, bytes } = await this.envelope.encrypt(deflateRawSync(stringify(record)), contextOf(item));
    if (bytes.length <= MOST_INLINE_BYTES) return { key, bytes };
    // Named afresh, so a writer that loses the race for the item cannot overwrite the winner's blob.
    const blob = `${folder}/${randomUUID()}`;
    await this.blobs.put(blob, bytes);
    return { key, blob };
  }

  async open<T>(item: Key, sealed: Sealed): Promise<T> {
    const bytes = "blob" in sealed ? await this.blobs.get(sealed.blob) : sealed.bytes;
    const plain = await this.envelope.decrypt({ wrappedKey: sealed.key, bytes }, contextOf(item));
    return parse(inflateRawSync(plain).toString());
  }
}

export function stackFolder(rootId: string): string {
  return `stacks/${rootId}`;
}

function contextOf({ pk, sk }: Key): string {
  return JSON.stringify([pk, sk]);
}
