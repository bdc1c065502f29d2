import {
  CreateBucketCommand,
  GetObjectCommand,
  PutBucketVersioningCommand,
  PutObjectCommand,
  S3Client,
} from "@aws-sdk/client-s3";
import { expect, test } from "vitest";
import { createUploadHandler } from "../../functions/upload/handler.ts";
import { s3Bucket } from "../../functions/upload/s3-bucket.ts";
import { onMoto, startWorld } from "../support/world.ts";
import { batchOf, objectCreated } from "./events.ts";

const NETWORK = `heat_template_version: rocky
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
outputs:
  subnet: {value: {get_resource: subnet}}
`;

test.runIf(onMoto)("the version that an event names is deployed from S3, and its result is put there", async () => {
  const world = await startWorld();
  const s3 = new S3Client({ forcePathStyle: true });
  const [Bucket, Key] = ["uploads", "admin/web.yaml"];
  await s3.send(new CreateBucketCommand({ Bucket }));
  await s3.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: "Enabled" } }));
  const { VersionId } = await s3.send(new PutObjectCommand({ Bucket, Key, Body: NETWORK }));
  await s3.send(new PutObjectCommand({ Bucket, Key, Body: "a later version, whose event has not come" }));

  const bucket = s3Bucket(s3, Bucket);
  const handler = createUploadHandler({ ...world.host.ports, slots: world.host.slots, bucket });
  const event = objectCreated({ key: Key, version: VersionId, size: NETWORK.length, sequencer: "0055AED6DCD90281E5" });
  expect(await handler(batchOf(event))).toEqual({ batchItemFailures: [] });
  const stack = await world.settle("web");
  expect(stack.stack_status).toBe("CREATE_COMPLETE");
  expect(await world.leftovers()).toContain(stack.outputs.subnet);

  await handler(batchOf({ "detail-type": "Stack Status Change", detail: { project: "admin", stack_name: "web" } }));
  const { Body } = await s3.send(new GetObjectCommand({ Bucket, Key: `results/${Key}.json` }));
  const result = JSON.parse(await Body.transformToString());
  expect(result).toMatchObject({ status: "COMPLETE", version_id: VersionId, outputs: stack.outputs });
  expect(await bucket.read(Key, "no-such-version")).toBeUndefined();
});
