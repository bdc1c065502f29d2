import { GetObjectCommand, PutObjectCommand, type S3Client, S3ServiceException } from "@aws-sdk/client-s3";
import type { Bucket } from "../../shared/uploads/ports.ts";

export function s3Bucket(client: S3Client, name: string): Bucket {
  return {
    async read(key, version) {
      try {
        const { Body } = await client.send(new GetObjectCommand({ Bucket: name, Key: key, VersionId: version }));
        return await Body?.transformToByteArray();
      } catch (error) {
        if (error instanceof S3ServiceException && error.$metadata.httpStatusCode === 404) return undefined;
        throw error;
      }
    },

    async write(key, json) {
      await client.send(new PutObjectCommand({ Bucket: name, Key: key, Body: json, ContentType: "application/json" }));
    },
  };
}
