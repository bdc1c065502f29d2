import { expect, inject, test } from "vitest";
import { Account } from "../../../local/sandbox/account.ts";
import { defaultBehaviour } from "../../../local/sandbox/behaviour.ts";
import { CLOUD_REQUESTS } from "./cloud-requests.ts";
import { allows } from "./policy.ts";
import { lookUp } from "./reference.ts";
import { INSTALL, REGION } from "./roles.ts";

const roles = inject("rolesWithRunCommand");
const Tags = [{ Key: "hearth:install", Value: INSTALL }];
const tagged = (ResourceType: string) => ({ TagSpecifications: [{ ResourceType, Tags }] });
const ELB = `arn:aws:elasticloadbalancing:${REGION}:123456789012`;
const [VOLUME, INSTANCE] = ["vol-00000001", "i-00000001"];
const [BALANCER, GROUP] = [`${ELB}:loadbalancer/net/a/1`, `${ELB}:targetgroup/a/1`];

async function may(lambda: string, owner: string, [service, action, input]: readonly [string, string, object]) {
  const account = new Account(REGION, Date.now, defaultBehaviour);
  const row = { tags: [{ Key: "hearth:install", Value: owner }] } as never;
  account.volumes.add(row, VOLUME);
  account.instances.add(row, INSTANCE);
  account.balancers.add(row, BALANCER);
  account.targetGroups.add(row, GROUP);
  const requests = await CLOUD_REQUESTS[service](account, action, input);
  return requests.every((request) => allows(roles[lambda].statements, request));
}

test.for([
  ["EC2", "CreateSnapshot", { VolumeId: VOLUME, ...tagged("snapshot") }],
  ["EC2", "CreateReplaceRootVolumeTask", { InstanceId: INSTANCE, ...tagged("volume") }],
  ["EC2", "CreateTags", { Resources: [VOLUME], Tags }],
  ["EC2", "AttachVolume", { InstanceId: INSTANCE, VolumeId: VOLUME }],
  ["EC2", "TerminateInstances", { InstanceIds: [INSTANCE] }],
  ["SSM", "SendCommand", { InstanceIds: [INSTANCE], DocumentName: "AWS-RunShellScript" }],
  ["ElasticLoadBalancingV2", "AddTags", { ResourceArns: [BALANCER], Tags }],
  ["ElasticLoadBalancingV2", "CreateListener", { LoadBalancerArn: BALANCER, Tags }],
  ["ElasticLoadBalancingV2", "RegisterTargets", { TargetGroupArn: GROUP }],
] as const)("only the worker may call %s %s, and only on what is the install's", async (call) => {
  const verdicts = [may("CloudWorker", INSTALL, call), may("CloudWorker", "other", call), may("Api", INSTALL, call)];
  expect(await Promise.all(verdicts)).toEqual([true, false, false]);
});

test.for([
  ["EC2", "CreateVpc", {}],
  ["SSM", "GetParameter", { Name: "/database/password" }],
  ["CloudWatch", "DeleteAlarms", { AlarmNames: ["hearth/other/a"] }],
  ["S3", "DeleteObjects", { Bucket: "other", Delete: { Objects: [{ Key: "a" }] } }],
] as const)("the worker may not call %s %s with %j", async (call) => {
  expect(await may("CloudWorker", INSTALL, call)).toBe(false);
});

test("every action in a policy is one that AWS has", async () => {
  const statements = Object.values(roles).flatMap((role) => role.statements);
  const actions = [...new Set<string>(statements.flatMap(({ Action }) => Action))];
  const found = await Promise.all(actions.map(lookUp));
  expect(found.map(({ name }) => name)).toEqual(actions.map((action) => action.split(":")[1]));
});
