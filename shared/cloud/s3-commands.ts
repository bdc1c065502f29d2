import {
  CreateBucketCommand,
  DeleteBucketCommand,
  DeleteBucketPolicyCommand,
  DeleteBucketWebsiteCommand,
  DeleteObjectsCommand,
  GetBucketPolicyCommand,
  GetBucketTaggingCommand,
  GetBucketWebsiteCommand,
  GetPublicAccessBlockCommand,
  ListBucketsCommand,
  ListObjectVersionsCommand,
  PutBucketPolicyCommand,
  PutBucketTaggingCommand,
  PutBucketWebsiteCommand,
  PutPublicAccessBlockCommand,
} from "@aws-sdk/client-s3";
import type { S3Action } from "./s3-actions.ts";

export { S3Client as Client } from "@aws-sdk/client-s3";

export const COMMANDS = {
  CreateBucket: CreateBucketCommand,
  DeleteBucket: DeleteBucketCommand,
  DeleteBucketPolicy: DeleteBucketPolicyCommand,
  DeleteBucketWebsite: DeleteBucketWebsiteCommand,
  DeleteObjects: DeleteObjectsCommand,
  GetBucketPolicy: GetBucketPolicyCommand,
  GetBucketTagging: GetBucketTaggingCommand,
  GetBucketWebsite: GetBucketWebsiteCommand,
  GetPublicAccessBlock: GetPublicAccessBlockCommand,
  ListBuckets: ListBucketsCommand,
  ListObjectVersions: ListObjectVersionsCommand,
  PutBucketPolicy: PutBucketPolicyCommand,
  PutBucketTagging: PutBucketTaggingCommand,
  PutBucketWebsite: PutBucketWebsiteCommand,
  PutPublicAccessBlock: PutPublicAccessBlockCommand,
} satisfies Record<S3Action, unknown>;
