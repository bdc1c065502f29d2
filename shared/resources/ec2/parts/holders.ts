import type { NetworkInterface } from "@aws-sdk/client-ec2";
import type { Cloud } from "../../../cloud/cloud.ts";
import { CloudError } from "../../../cloud/cloud-error.ts";
import type { Progress } from "../../part.ts";
import { contains } from "../cidr.ts";
import { rulesOf } from "../rule.ts";
import { doneAfter } from "./steps.ts";

// EC2 says that something "has dependencies", and never which.

const HELD = /^DependencyViolation$|InUse$/;
const MOST_NAMED = 5;

/** For a delete that EC2 may refuse because the thing is in use. The error then names what uses it. */
export async function doneUnlessHeld(
  call: Promise<unknown>,
  holders: () => Promise<readonly string[]>,
): Promise<Progress<undefined>> {
  try {
    return await doneAfter(call);
  } catch (error) {
    if (!(error instanceof CloudError && HELD.test(error.code))) throw error;
    // A look that fails must not hide the refusal.
    const all = (await holders().catch(() => [])).toSorted();
    if (all.length === 0) throw error;
    const named = all.length > MOST_NAMED ? [...all.slice(0, MOST_NAMED), `${all.length - MOST_NAMED} more`] : all;
    const message = `${error.message.replace(/\.?$/, ".")} It is held by ${new Intl.ListFormat("en").format(named)}.`;
    throw new CloudError(error.code, message, error.outcome);
  }
}

export async function holdersOfSubnet(cloud: Cloud, id: string): Promise<string[]> {
  return (await cloud.list("networkInterface", { "subnet-id": id })).map(describeInterface);
}

export async function holdersOfGroup(cloud: Cloud, id: string, vpcId: string): Promise<string[]> {
  const [members, groups] = await Promise.all([
    cloud.list("networkInterface", { "group-id": id }),
    cloud.list("securityGroup", { "vpc-id": vpcId }),
  ]);
  const referrers = groups.filter((group) => group.GroupId !== id && rulesOf(group).some(({ peer }) => peer === id));
  return [...members.map(describeInterface), ...referrers.map((one) => `a rule of security group ${one.GroupId}`)];
}

export async function holdersOfVpc(cloud: Cloud, id: string): Promise<string[]> {
  const [subnets, groups, tables, gateways] = await Promise.all([
    cloud.list("subnet", { "vpc-id": id }),
    cloud.list("securityGroup", { "vpc-id": id }),
    cloud.list("routeTable", { "vpc-id": id }),
    cloud.list("internetGateway", { "attachment.vpc-id": id }),
  ]);
  const isMain = (table: (typeof tables)[number]): boolean => table.Associations?.some(({ Main }) => Main) ?? false;
  return [
    ...subnets.map((one) => `subnet ${one.SubnetId}`),
    ...groups.filter((one) => one.GroupName !== "default").map((one) => `security group ${one.GroupId}`),
    ...tables.filter((one) => !isMain(one)).map((one) => `route table ${one.RouteTableId}`),
    ...gateways.map((one) => `internet gateway ${one.InternetGatewayId}`),
  ];
}

export async function holdersOfBlock(cloud: Cloud, cidr: string, vpcId: string): Promise<string[]> {
  const subnets = await cloud.list("subnet", { "vpc-id": vpcId });
  return subnets.filter((one) => one.CidrBlock && contains(cidr, one.CidrBlock)).map((one) => `subnet ${one.SubnetId}`);
}

export async function holdersOfTable(cloud: Cloud, id: string): Promise<string[]> {
  const associations = (await cloud.describe("routeTable", id))?.Associations ?? [];
  return associations.map((one) => `its association with ${one.SubnetId ?? one.GatewayId ?? "the whole VPC"}`);
}

export async function holdersOfGateway(cloud: Cloud, id: string): Promise<string[]> {
  const attachments = (await cloud.describe("internetGateway", id))?.Attachments ?? [];
  return attachments.map((one) => `its attachment to ${one.VpcId}`);
}

export async function holdersOfGatewayAttachment(cloud: Cloud, vpcId: string): Promise<string[]> {
  const nics = await cloud.list("networkInterface", { "vpc-id": vpcId });
  return nics.flatMap((nic) =>
    nic.Association?.PublicIp ? `the public address ${nic.Association.PublicIp} on ${describeInterface(nic)}` : [],
  );
}

/** An interface that a load balancer, a database or a function made says so in its description. */
function describeInterface({ NetworkInterfaceId, Attachment, Description }: NetworkInterface): string {
  const user = Attachment?.InstanceId ?? Description;
  return `network interface ${NetworkInterfaceId}${user ? ` (${user})` : ""}`;
}
