import { createHash } from "node:crypto";
import type { BucketLocationConstraint } from "@aws-sdk/client-s3";
import { CloudError } from "../../cloud/cloud-error.ts";
import { bucketPrefix } from "../../cloud/s3-actions.ts";
import { tolerating } from "../ec2/parts/steps.ts";
import { done, type Facts, MISSING, type PartKind, type Progress, type Step, TAGS, waiting } from "../part.ts";
import { deleteBucket } from "./deletion.ts";
import { type BucketSettings, departures } from "./settings.ts";

export interface BucketSpec extends BucketSettings {
  /** The name that the template knows it by. */
  readonly name: string;
  /** Its objects are deleted with it. */
  readonly purge: boolean;
}

export interface BucketFacts extends Facts {
  readonly domain: string;
  readonly url: string;
  readonly rootUrl: string;
  readonly websiteUrl: string;
}

const LONGEST_NAME = 63;
/** Their website endpoints have a dash before the region, and all later ones a dot. */
const EARLY_REGIONS = /^(us-east-1|us-west-[12]|ap-southeast-[12]|ap-northeast-1|eu-west-1|sa-east-1|us-gov-west-1)$/;

/** Its id is its name in S3, which follows from its token, so a second create cannot make a second bucket. */
export const bucketPart: PartKind<BucketSpec, BucketFacts> = {
  name: "s3.bucket",
  label: "bucket",
  canUpdate: (from, to) => from.name === to.name,
  dataLost: (_spec, to) => (to ? [] : ["any objects"]),
  assume: (_spec, later) => ({
    id: later("id"),
    domain: later("domain"),
    url: later("url"),
    rootUrl: later("rootUrl"),
    websiteUrl: later("websiteUrl"),
  }),

  async create(step) {
    const Bucket = nameOf(step);
    const LocationConstraint = step.cloud.region as BucketLocationConstraint;
    // S3 refuses its first region as a constraint.
    const place = step.cloud.region === "us-east-1" ? {} : { CreateBucketConfiguration: { LocationConstraint } };
    try {
      await tolerating(step.cloud.s3("CreateBucket", { Bucket, ...place }), "BucketAlreadyOwnedByYou");
    } catch (error) {
      // An earlier call for this name is still at work.
      throw isConflict(error) ? new CloudError(error.code, error.message, "unknown") : error;
    }
    return Bucket;
  },
  find: async (step) => ((await isOurs(step, nameOf(step))) ? [nameOf(step)] : []),
  converge: (step, id) =>
    withBucket(step, id, async () => {
      for (const { mend } of await departures(step, id)) await mend();
      return done(factsOf(id, step.cloud.region));
    }),
  delete: (step, id) => withBucket(step, id, () => deleteBucket(step.cloud, id, step.spec.purge)),
  observe: (step, id) => withBucket(step, id, async () => done((await departures(step, id)).map(({ what }) => what))),
};

function nameOf({ spec, token, tags }: Step<BucketSpec>): string {
  const prefix = bucketPrefix(tags[TAGS.install] ?? "");
  const suffix = createHash("sha256").update(token).digest("hex").slice(0, 16);
  const words = spec.name.toLowerCase().match(/[a-z0-9]+/g) ?? ["bucket"];
  const middle = words.join("-").slice(0, LONGEST_NAME - prefix.length - suffix.length - 1);
  return `${prefix}${middle.replace(/-$/, "")}-${suffix}`;
}

/** Anyone may take a name that is free, and may let us into their bucket. Only this account's are listed. */
async function isOurs({ cloud }: Step<unknown>, name: string): Promise<boolean> {
  let ContinuationToken: string | undefined;
  do {
    const page = await cloud.s3("ListBuckets", { Prefix: name, ContinuationToken });
    if (page.Buckets?.some(({ Name }) => Name === name)) return true;
    ContinuationToken = page.ContinuationToken;
  } while (ContinuationToken);
  return false;
}

async function withBucket<Result>(
  step: Step<unknown>,
  name: string,
  work: () => Promise<Progress<Result>>,
): Promise<Progress<Result>> {
  try {
    return (await isOurs(step, name)) ? await work() : MISSING;
  } catch (error) {
    if (error instanceof CloudError && error.code === "NoSuchBucket") return MISSING;
    if (isConflict(error)) return waiting("S3 is still making another change to the bucket");
    throw error;
  }
}

function isConflict(error: unknown): error is CloudError {
  return error instanceof CloudError && error.code === "OperationAborted";
}

function factsOf(id: string, region: string): BucketFacts {
  const regional = `${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
  const domain = `${id}.s3.${regional}`;
  const websiteUrl = `http://${id}.s3-website${EARLY_REGIONS.test(region) ? "-" : "."}${regional}`;
  return { id, domain, url: `https://${domain}`, rootUrl: `https://s3.${regional}`, websiteUrl };
}
