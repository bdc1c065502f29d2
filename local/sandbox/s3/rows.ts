import type { Account } from "../account.ts";
import { AwsError } from "../aws-error.ts";
import type { Row } from "../table.ts";

/** Its id is its name. */
export interface BucketRow extends Row {
  readonly block: Readonly<Record<string, boolean>>;
  readonly policy?: string;
  readonly website?: object;
}

/** Its id is `<bucket>/<key>`. What it holds is not kept. */
export interface ObjectRow extends Row {
  readonly bucket: string;
  readonly key: string;
}

export function bucketOf({ buckets }: Account, name: string): BucketRow {
  return buckets.find(name) ?? absent("NoSuchBucket", "The specified bucket does not exist");
}

export function absent(code: string, message: string): never {
  throw new AwsError(code, message, 404);
}
