import type { Cloud } from "../../cloud/cloud.ts";
import { CloudError } from "../../cloud/cloud-error.ts";
import { done, type Progress, waiting } from "../part.ts";

/** Of up to 1,000 objects each. A step must be short. */
const PAGES_IN_A_STEP = 3;

export async function deleteBucket(cloud: Cloud, Bucket: string, purge: boolean): Promise<Progress<undefined>> {
  if (purge && !(await emptySome(cloud, Bucket))) return waiting("the bucket is being emptied");
  try {
    await cloud.s3("DeleteBucket", { Bucket });
    return done();
  } catch (error) {
    if (!(error instanceof CloudError && error.code === "BucketNotEmpty")) throw error;
    if (purge) return waiting("objects are still being written to the bucket");
    const message = `The bucket ${Bucket} holds objects, and the template does not ask for them to be deleted. Move or delete them, old versions included, and try again. To delete them: aws s3 rm --recursive s3://${Bucket}`;
    throw new CloudError(error.code, message, "refused");
  }
}

/** Says whether it has reached the end. Versions are listed since someone may have turned versioning on. */
async function emptySome(cloud: Cloud, Bucket: string): Promise<boolean> {
  for (let page = 0; page < PAGES_IN_A_STEP; page++) {
    const { Versions = [], DeleteMarkers = [], IsTruncated } = await cloud.s3("ListObjectVersions", { Bucket });
    const Objects = [...Versions, ...DeleteMarkers].map(({ Key, VersionId }) => ({ Key, VersionId }));
    if (Objects.length === 0) return true;
    // It answers 200 even if it could delete nothing.
    const { Errors: [failure] = [] } = await cloud.s3("DeleteObjects", { Bucket, Delete: { Objects, Quiet: true } });
    if (failure) {
      const { Code = "InternalError", Key, Message } = failure;
      const outcome = /^(InternalError|SlowDown)$/.test(Code) ? "throttled" : "refused";
      throw new CloudError(Code, `The object ${Key} in ${Bucket} could not be deleted: ${Message}`, outcome);
    }
    if (!IsTruncated) return true;
  }
  return false;
}
