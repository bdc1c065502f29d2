import type { ActionOf, ServiceTable } from "./grant.ts";

export const S3 = {
  prefix: "s3",
  global: true,
  grants: [{ actions: ["GetBucketTagging"], on: ["hearth-*"] }],
} as const satisfies ServiceTable;

export type S3Action = ActionOf<typeof S3>;
