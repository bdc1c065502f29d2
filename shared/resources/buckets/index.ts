import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";
import { bucketPart } from "./bucket-part.ts";
import { container } from "./container.ts";
import { s3Bucket } from "./s3-bucket.ts";

export const BUCKET_TYPES: readonly ResourceType[] = [container, s3Bucket];
export const BUCKET_PARTS: readonly PartKind[] = [bucketPart];
