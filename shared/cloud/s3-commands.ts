import { GetBucketTaggingCommand } from "@aws-sdk/client-s3";
import type { S3Action } from "./s3-actions.ts";

export { S3Client as Client } from "@aws-sdk/client-s3";

export const COMMANDS = {
  GetBucketTagging: GetBucketTaggingCommand,
} satisfies Record<S3Action, unknown>;
