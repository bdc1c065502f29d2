import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { createCloud } from "../../shared/cloud/cloud.ts";
import { balancerPart } from "../../shared/resources/balancers/parts/balancer.ts";
import { listenerPart } from "../../shared/resources/balancers/parts/listener.ts";
import { targetPart } from "../../shared/resources/balancers/parts/target.ts";
import { targetGroupPart } from "../../shared/resources/balancers/parts/target-group.ts";
import { MISSING } from "../../shared/resources/part.ts";
import { onMoto, startWorld } from "../support/world.ts";

const ARN = "arn:aws:elasticloadbalancing:us-east-1:123456789012";
const [BALANCER, GROUP] = [`${ARN}:loadbalancer/net/a/1`, `${ARN}:targetgroup/b/2`];

/** The real SDK clients, with each request answered by these bytes. */
function answering(statusCode: number, body: string, headers = {}) {
  const handle = async () => ({ response: { statusCode, headers, body: Readable.from([Buffer.from(body)]) } });
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const clientConfig = { credentials, endpoint: "http://127.0.0.1:1", requestHandler: { handle } };
  return createCloud({ region: "us-east-1", clientConfig });
}

const xml = (code: string) => `<Error><Code>${code}</Code><Message>No</Message></Error>`;

test("the codes that AWS sends reach Hearth under the names that it tests for", async () => {
  const listener = { LoadBalancerArn: BALANCER, DefaultActions: [{ Type: "forward" as const, TargetGroupArn: GROUP }] };
  const elb = (code: string) =>
    answering(400, `<ErrorResponse>${xml(code)}</ErrorResponse>`).elb("CreateListener", listener);
  const cloudWatch = (shape: string, code: string) =>
    answering(400, JSON.stringify({ __type: `com.amazonaws.cloudwatch#${shape}`, message: "No" }), {
      "x-amzn-query-error": `${code};Sender`,
    }).cloudWatch("DeleteAlarms", { AlarmNames: ["a"] });
  const s3 = (status: number, code: string) => answering(status, xml(code)).s3("CreateBucket", { Bucket: "abc" });
  const saying = (text: string) => ({ outcome: "refused", message: expect.stringContaining(text) });

  const cases = [
    [() => elb("TargetGroupNotFound"), { isNotFound: true, ...saying(`No (${GROUP})`) }],
    [() => elb("LoadBalancerNotFound"), { isNotFound: true, ...saying(`No (${BALANCER})`) }],
    [() => elb("ResourceInUse"), { code: "ResourceInUseException" }],
    [() => elb("InvalidSecurityGroup"), { code: "InvalidSecurityGroupException" }],
    [() => elb("TooManyLoadBalancers"), saying('quota "Network Load Balancers per Region"')],
    [() => elb("TooManyListeners"), saying("50 listeners")],
    [() => elb("Throttling"), { outcome: "throttled" }],
    [() => cloudWatch("ResourceNotFound", "ResourceNotFound"), { code: "ResourceNotFound" }],
    [() => cloudWatch("ThrottlingException", "Throttling"), { outcome: "throttled" }],
    [() => s3(503, "SlowDown"), { outcome: "throttled" }],
    [() => s3(409, "OperationAborted"), { code: "OperationAborted" }],
    [() => s3(400, "TooManyBuckets"), saying("services/s3/quotas")],
  ] as const;
  for (const [call, error] of cases) await expect(call()).rejects.toMatchObject(error);
});

test.skipIf(onMoto)("a stack outlasts ELB's and S3's eventual consistency", async () => {
  const world = await startWorld();
  const fail = (action: string, code: string, times = 1) =>
    world.sandbox.inject({ action, times, fault: { code, message: "One or more not found" } });
  world.sandbox.configure({ describeLagMs: 3000 });
  fail("CreateLoadBalancer", "InvalidSecurityGroupException");
  fail("ModifyTargetGroupAttributes", "TargetGroupNotFoundException", 2);
  fail("CreateListener", "LoadBalancerNotFoundException");
  fail("RegisterTargets", "TargetGroupNotFoundException");
  fail("PutBucketPolicy", "AccessDenied", 3);
  const stack = await world.create(
    "s",
    `heat_template_version: 2018-08-31
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  lb: {type: OS::Octavia::LoadBalancer, properties: {vip_subnet: {get_resource: subnet}}}
  port: {type: OS::Octavia::Listener, properties: {loadbalancer: {get_resource: lb}, protocol: TCP, protocol_port: 80}}
  pool: {type: OS::Octavia::Pool, properties: {listener: {get_resource: port}, protocol: TCP, lb_algorithm: SOURCE_IP}}
  member: {type: OS::Octavia::PoolMember, properties: {pool: {get_resource: pool}, address: 10.0.0.9, protocol_port: 80}}
  site: {type: AWS::S3::Bucket, properties: {AccessControl: PublicRead}}
`,
  );
  expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");

  // Not "done", or a rollback would forget what is only too new to be listed.
  const step = { cloud: world.host.ports.cloud, spec: { targetGroupArn: GROUP } } as never;
  for (const kind of [balancerPart, listenerPart, targetGroupPart, targetPart])
    expect(await kind.delete(step, BALANCER), kind.name).toEqual(MISSING);
});
