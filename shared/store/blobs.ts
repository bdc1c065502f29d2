import type { S3Client, S3ClientConfig } from "@aws-sdk/client-s3";

/** Holds what is too large for an item. A name is a relative path, and is never given other bytes. */
export interface Blobs {
  put(name: string, bytes: Uint8Array): Promise<void>;
  /** Throws if there is no such blob. */
  get(name: string): Promise<Uint8Array>;
}

/** Few stacks ever need a blob, so the SDK is loaded on first use. */
export function s3Blobs(bucket: string, config: S3ClientConfig): Blobs {
  let s3: S3Client | undefined;
  return {
    async put(name, bytes) {
      const { S3Client, PutObjectCommand } = await import("@aws-sdk/client-s3");
      s3 ??= new S3Client(config);
      await s3.send(new PutObjectCommand({ Bucket: bucket, Key: name, Body: bytes }));
    },
    async get(name) {
      const { S3Client, GetObjectCommand } = await import("@aws-sdk/client-s3");
      s3 ??= new S3Client(config);
      const { Body } = await s3.send(new GetObjectCommand({ Bucket: bucket, Key: name }));
      if (!Body) throw new Error(`S3 sent no content for the blob ${name}.`);
      return Body.transformToByteArray();
    },
  };
}
