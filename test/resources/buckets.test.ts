import { S3 } from "@aws-sdk/client-s3";
import { expect, test } from "vitest";
import { expectCleanDelete, succeeds } from "../support/cloud.ts";
import { clientOf } from "../support/service-client.ts";
import { onMoto, startWorld } from "../support/world.ts";

const hot = (type, properties, more = {}) => ({
  heat_template_version: "2021-04-16",
  resources: { store: { type, properties, ...more } },
  outputs: { name: { value: { get_resource: "store" } }, url: { value: { get_attr: ["store", "WebsiteURL"] } } },
});
const container = (properties, more = {}) => hot("OS::Swift::Container", properties, more);
const SITE = {
  "X-Container-Read": ".r:*, .rlistings",
  "X-Container-Meta": { "web-index": "i.html", "Web-Error": "e.html", a: 1 },
};
const statementsOf = async (s3, Bucket) => JSON.parse((await s3.getBucketPolicy({ Bucket })).Policy).Statement;

test("a container opens and closes in place, keeps what others added, and is purged when it asks", async () => {
  const world = await startWorld();
  const s3 = clientOf(world, S3);
  const name = `My_Files ü ${"x".repeat(80)}`;
  const { outputs } = await succeeds(world.create("s", container({ name, ...SITE })));
  const Bucket = outputs.name;
  expect(Bucket).toMatch(/^hearth-[0-9a-f]{8}-my-files-x{21}-[0-9a-f]{16}$/);
  expect(outputs.url).toBe(`http://${Bucket}.s3-website-us-east-1.amazonaws.com`);
  const statements = await statementsOf(s3, Bucket);
  expect(statements.map((one) => one.Action)).toEqual(["s3:GetObject", "s3:ListBucket"]);
  expect(await s3.getBucketWebsite({ Bucket })).toMatchObject({ ErrorDocument: { Key: "404e.html" } });

  const theirs = { ...statements[0], Sid: "Theirs", Effect: "Deny" };
  await s3.putBucketPolicy({ Bucket, Policy: JSON.stringify({ Statement: [theirs] }) });
  const { TagSet = [] } = await s3.getBucketTagging({ Bucket });
  expect(TagSet).toContainEqual({ Key: "a", Value: "1" });
  await s3.putBucketTagging({ Bucket, Tagging: { TagSet: [...TagSet, { Key: "team", Value: "web" }] } });
  expect((await world.act("s", "check")).stack_status_reason).toContain("public statements of its policy");

  for (let i = 0; i < 17; i++) await s3.putObject({ Bucket, Key: `k${i}`, Body: "x" });
  const closed = await succeeds(world.update("s", container({ name, PurgeOnDelete: true })));
  expect(closed.outputs).toEqual({ name: Bucket, url: `https://${Bucket}.s3.us-east-1.amazonaws.com` });
  expect(await statementsOf(s3, Bucket)).toEqual([theirs]);
  expect((await s3.getPublicAccessBlock({ Bucket })).PublicAccessBlockConfiguration?.BlockPublicPolicy).toBe(true);
  await expect(s3.getBucketWebsite({ Bucket })).rejects.toMatchObject({ name: "NoSuchWebsiteConfiguration" });
  const keys = (await s3.getBucketTagging({ Bucket })).TagSet?.map(({ Key }) => Key);
  expect(keys?.filter((key) => !key?.startsWith("hearth:"))).toEqual(["team"]);
  await succeeds(world.act("s", "check"));
  await expectCleanDelete(world, "s");
});

test("a bucket is private, and is never emptied unasked", async () => {
  const world = await startWorld();
  const s3 = clientOf(world, S3);
  const Bucket = (await succeeds(world.create("s", hot("AWS::S3::Bucket", {})))).outputs.name;
  await expect(s3.getBucketPolicy({ Bucket })).rejects.toMatchObject({ name: "NoSuchBucketPolicy" });
  await s3.putObject({ Bucket, Key: "precious", Body: "x" });

  const plan = await world.call("PUT", `${world.path("s")}/preview`, { template: container({}) });
  expect(plan.text).toContain("any objects of");
  expect(await world.remove("s")).toMatchObject({
    stack_status: "DELETE_FAILED",
    stack_status_reason: expect.stringContaining(`aws s3 rm --recursive s3://${Bucket}`),
  });
  expect((await s3.listObjectVersions({ Bucket })).Versions).toHaveLength(1);
  await s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key: "precious" }] } });
  await expectCleanDelete(world, "s");
});

test.skipIf(onMoto)("a lost reply makes one bucket, which Retain keeps; a failed one is rolled back", async () => {
  const world = await startWorld();
  const denial = { code: "AccessDenied", message: "Access Denied", status: 403 };
  const unblock = world.sandbox.inject({ action: "PutBucketPolicy", fault: denial, times: 999 });
  const failed = await world.create("blocked", container(SITE), { disable_rollback: false });
  expect(failed.stack_status).toBe("ROLLBACK_COMPLETE");
  expect((await world.call("GET", `${world.path("blocked")}/events`)).text).toContain("for the whole account");
  unblock();

  // A stranger has the name, and the answer that says so is lost.
  world.sandbox.inject({ action: "CreateBucket", fault: "server-error" });
  const withdraw = world.sandbox.inject({
    action: "CreateBucket",
    fault: { code: "BucketAlreadyExists", message: "Taken", status: 409 },
    times: 999,
  });
  expect((await world.create("taken", container({}))).stack_status_reason).toContain("BucketAlreadyExists");
  expect(await world.leftovers()).toEqual([]);
  withdraw();

  world.sandbox.configure({ describeLagMs: 20_000 });
  world.sandbox.inject({ action: "CreateBucket", fault: "lost-reply" });
  const { outputs } = await succeeds(
    world.create("s", container({ PurgeOnDelete: true }, { deletion_policy: "Retain" })),
  );
  await succeeds(world.remove("s"));
  expect(await world.leftovers()).toEqual([outputs.name]);
});

test("what S3 cannot grant is named, and opens nothing", async () => {
  const world = await startWorld();
  const template = container({
    "X-Container-Read": ".r:*,.r:-evil.example",
    "X-Container-Meta": { "Temp-URL-Key": "hush", note: "a, b" },
  });
  const { text } = await world.call("POST", "/validate", { template });
  for (const words of ["grants nothing for .r:*, .r:-evil.example", "Temp-URL-Key is a setting", "entry note"]) {
    expect(text).toContain(words);
  }
  const Bucket = (await succeeds(world.create("s", template))).outputs.name;
  const s3 = clientOf(world, S3);
  await expect(s3.getBucketPolicy({ Bucket })).rejects.toMatchObject({ name: "NoSuchBucketPolicy" });
  expect(JSON.stringify(await s3.getBucketTagging({ Bucket }))).not.toContain("hush");
});
