import { Aws } from "aws-cdk-lib";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import { CLOUDWATCH } from "../shared/cloud/cloudwatch-actions.ts";
import { ELB } from "../shared/cloud/elb-actions.ts";
import type { Grant, ServiceTable } from "../shared/cloud/grant.ts";
import { bucketPrefix, S3 } from "../shared/cloud/s3-actions.ts";
import { TAGS } from "../shared/resources/part.ts";
import { arn } from "./cloud-policy.ts";

const TABLES: readonly ServiceTable[] = [ELB, CLOUDWATCH, S3];
const TAG_KEYS = { request: `aws:RequestTag/${TAGS.install}`, resource: `aws:ResourceTag/${TAGS.install}` };
const ELB_PRINCIPAL = "elasticloadbalancing.amazonaws.com";

/** What the cloud worker may do in the services beside EC2 and SSM. */
export function serviceStatements(install: string): PolicyStatement[] {
  return [
    ...TABLES.flatMap((table) => table.grants.map((grant) => statement(table, grant, install))),
    // An account's first balancer has ELB make its own role, with the caller's rights, and look at the account.
    new PolicyStatement({
      actions: ["iam:CreateServiceLinkedRole"],
      resources: [`arn:${Aws.PARTITION}:iam::${Aws.ACCOUNT_ID}:role/aws-service-role/${ELB_PRINCIPAL}/*`],
      conditions: { StringEquals: { "iam:AWSServiceName": ELB_PRINCIPAL } },
    }),
    new PolicyStatement({ actions: ["ec2:DescribeAccountAttributes"], resources: ["*"] }),
    // In some accounts ELB checks a new balancer's security groups with the caller's rights too.
    new PolicyStatement({ actions: ["ec2:GetSecurityGroupsForVpc"], resources: [arn("ec2", "*", "vpc/*")] }),
  ];
}

function statement({ prefix, global }: ServiceTable, grant: Grant, install: string): PolicyStatement {
  const equal = {
    ...(grant.tagged && { [TAG_KEYS[grant.tagged]]: install }),
    ...(grant.inAccount && { "aws:ResourceAccount": Aws.ACCOUNT_ID }),
    ...grant.when,
  };
  const filled = (resource: string): string =>
    resource.replaceAll("{install}", install).replaceAll("{bucketPrefix}", bucketPrefix(install));
  const toArn = (resource: string): string =>
    global ? `arn:${Aws.PARTITION}:${prefix}:::${resource}` : arn(prefix, Aws.ACCOUNT_ID, resource);
  return new PolicyStatement({
    actions: (grant.permissions ?? grant.actions).map((action) => `${prefix}:${action}`),
    resources: grant.on.map((resource) => (resource === "*" ? "*" : toArn(filled(resource)))),
    ...(Object.keys(equal).length > 0 && { conditions: { StringEquals: equal } }),
  });
}
