import { createHash } from "node:crypto";
import type { ActionOf, ServiceTable } from "./grant.ts";

/** How the name of every bucket that an install's stacks make begins. IAM has no other way to tell them from the rest. */
export function bucketPrefix(install: string): string {
  return `hearth-${createHash("sha256").update(install).digest("hex").slice(0, 8)}-`;
}

const OWN = { on: ["{bucketPrefix}*"], inAccount: true } as const;

export const S3 = {
  prefix: "s3",
  global: true,
  grants: [
    { actions: ["ListBuckets"], permissions: ["ListAllMyBuckets"], on: ["*"] },
    // A bucket that does not exist yet is in no account.
    { actions: ["CreateBucket"], on: OWN.on },
    {
      actions: [
        "DeleteBucket",
        "DeleteBucketPolicy",
        "DeleteBucketWebsite",
        "GetBucketPolicy",
        "GetBucketTagging",
        "GetBucketWebsite",
        "PutBucketPolicy",
        "PutBucketTagging",
        "PutBucketWebsite",
      ],
      ...OWN,
    },
    {
      actions: ["GetPublicAccessBlock", "PutPublicAccessBlock"],
      permissions: ["GetBucketPublicAccessBlock", "PutBucketPublicAccessBlock"],
      ...OWN,
    },
    {
      actions: ["ListObjectVersions", "DeleteObjects"],
      permissions: ["ListBucketVersions", "DeleteObject", "DeleteObjectVersion"],
      ...OWN,
    },
  ],
} as const satisfies ServiceTable;

export type S3Action = ActionOf<typeof S3>;
