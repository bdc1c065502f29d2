import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { KeyWrapper } from "./key-wrapper.ts";

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Keeps each key far below the 2^32 messages that GCM allows with random nonces. */
const KEY_LIFE_MS = 24 * 60 * 60 * 1000;

export interface Encrypted {
  readonly wrappedKey: Uint8Array;
  /** The nonce, the ciphertext and the tag. */
  readonly bytes: Uint8Array;
}

interface DataKey {
  readonly plain: Uint8Array;
  readonly wrapped: Uint8Array;
}

/** Envelope encryption. What is encrypted for one `context` cannot be decrypted for another. */
export class Envelope {
  private readonly writingKey: LRUCache<number, DataKey>;
  private readonly readingKeys: LRUCache<string, Uint8Array>;

  constructor(
    private readonly keys: KeyWrapper,
    private readonly now: () => number,
  ) {
    this.writingKey = new LRUCache({ max: 1, ignoreFetchAbort: true, fetchMethod: () => this.newKey() });
    this.readingKeys = new LRUCache({
      max: 5000,
      ignoreFetchAbort: true,
      fetchMethod: (wrapped) => keys.unwrap(Buffer.from(wrapped, "base64")),
    });
  }

  async encrypt(plain: Uint8Array, context: string): Promise<Encrypted> {
    const key = await this.writingKey.forceFetch(Math.floor(this.now() / KEY_LIFE_MS));
    return { wrappedKey: key.wrapped, bytes: encrypt(key.plain, plain, context) };
  }

  async decrypt({ wrappedKey, bytes }: Encrypted, context: string): Promise<Uint8Array> {
    const key = await this.readingKeys.forceFetch(Buffer.from(wrappedKey).toString("base64"));
    return decrypt(key, bytes, context);
  }

  private async newKey(): Promise<DataKey> {
    const plain = randomBytes(KEY_BYTES);
    const wrapped = await this.keys.wrap(plain);
    this.readingKeys.set(Buffer.from(wrapped).toString("base64"), plain);
    return { plain, wrapped };
  }
}

export function encrypt(key: Uint8Array, plain: Uint8Array, context: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export function decrypt(key: Uint8Array, bytes: Uint8Array, context: string): Buffer {
  const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
    .setAAD(Buffer.from(context))
    .setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
}
