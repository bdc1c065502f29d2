import { ACCOUNT_ID, type Account } from "../../../local/sandbox/account.ts";
import { ec2Requests } from "./ec2-requests.ts";
import type { Request } from "./policy.ts";
import { requestsOn, type Target } from "./reference.ts";
import type { Json } from "./roles.ts";

type Requests = (account: Account, name: string, input: Json) => Promise<Request[]>;

/** The requests that IAM would be asked for a call, by the sandbox's name for the service. */
export const CLOUD_REQUESTS: Record<string, Requests> = {
  EC2: ec2Requests,
  SSM: ssm,
  ElasticLoadBalancingV2: elb,
  CloudWatch: cloudWatch,
  S3: s3,
};

const ELB_TYPES: Record<string, string> = {
  loadbalancer: "loadbalancer/net/",
  listener: "listener/net",
  targetgroup: "targetgroup",
};

/** From S3's API reference, where an operation's permission has another name. */
const S3_PERMISSIONS: Record<string, string> = {
  GetPublicAccessBlock: "GetBucketPublicAccessBlock",
  ListBuckets: "ListAllMyBuckets",
  ListObjectVersions: "ListBucketVersions",
  PutPublicAccessBlock: "PutBucketPublicAccessBlock",
};

function ssm({ instances }: Account, name: string, input: Json): Promise<Request[]> {
  const targets: Target[] = (input.InstanceIds ?? []).map((id: string) => ({
    type: "instance",
    id,
    tags: instances.find(id)?.tags,
  }));
  // Only AWS's own parameters and documents are in no account.
  if (input.DocumentName) {
    targets.push({ type: "document", id: `arn:aws:ssm:us-east-1::document/${input.DocumentName}` });
  } else if (input.Name) {
    const isPublic = input.Name.startsWith("/aws/service/");
    const id = isPublic ? `arn:aws:ssm:us-east-1::parameter${input.Name}` : input.Name.replace(/^\//, "");
    targets.push({ type: "parameter", id });
  }
  return requestsOn(`ssm:${name}`, targets);
}

async function elb(account: Account, name: string, input: Json): Promise<Request[]> {
  const arns = input.ResourceArns ?? [input.ListenerArn ?? input.LoadBalancerArn ?? input.TargetGroupArn ?? []].flat();
  const existing = arns.map((id: string) => {
    const kind = id.split(/[:/]/)[5];
    return { type: ELB_TYPES[kind], id, row: account.tables.get(kind)?.find(id) };
  });
  if (existing.some(({ row }: Json) => !row)) return [];
  const made = {
    CreateLoadBalancer: { type: `loadbalancer/${input.Type === "network" ? "net" : "app"}/`, id: `${input.Name}/*` },
    CreateTargetGroup: { type: "targetgroup", id: `${input.Name}/*` },
    CreateListener: { type: "listener/net", id: `${input.LoadBalancerArn?.split("/net/")[1]}/*` },
  }[name];
  const targets = existing.length > 0 || !made ? existing : [made];
  const requestTags = input.Tags;
  const action = `elasticloadbalancing:${name}`;
  const main = await requestsOn(
    action,
    targets.map(({ row, ...target }: Json) => ({ ...target, tags: row?.tags, requestTags })),
  );
  if (!made || !requestTags) return main;
  const keys = { "elasticloadbalancing:CreateAction": name };
  return [...main, ...(await requestsOn("elasticloadbalancing:AddTags", [{ ...made, requestTags, keys }]))];
}

async function cloudWatch(_account: Account, name: string, input: Json): Promise<Request[]> {
  const ids: string[] = input.AlarmNames ?? [input.AlarmName ?? input.ResourceARN ?? "*"];
  const targets = ids.map((id) => ({ type: "alarm", id, requestTags: input.Tags }));
  const names = new Set([name, ...(input.Tags ? ["TagResource"] : [])]);
  return (await Promise.all([...names].map((one) => requestsOn(`cloudwatch:${one}`, targets)))).flat();
}

async function s3(_account: Account, name: string, { Bucket, Delete }: Json): Promise<Request[]> {
  const keys = name === "CreateBucket" ? undefined : { "aws:ResourceAccount": ACCOUNT_ID };
  if (name !== "DeleteObjects") {
    return requestsOn(`s3:${S3_PERMISSIONS[name] ?? name}`, [{ type: "bucket", id: Bucket, keys }]);
  }
  const objects = Delete.Objects.map(({ Key }: Json) => ({ type: "object", id: `${Bucket}/${Key}`, keys }));
  const versions = objects.filter((_: Target, index: number) => Delete.Objects[index].VersionId);
  return [
    ...(await requestsOn("s3:DeleteObject", objects)),
    ...(versions.length > 0 ? await requestsOn("s3:DeleteObjectVersion", versions) : []),
  ];
}
