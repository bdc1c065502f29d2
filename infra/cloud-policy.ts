import { Aws } from "aws-cdk-lib";
import { type Conditions, PolicyStatement } from "aws-cdk-lib/aws-iam";
import {
  type CreateAction,
  EC2_CHANGE_ACTIONS,
  EC2_CREATE_ACTIONS,
  EC2_READ_ACTIONS,
  SSM_READ_ACTIONS,
} from "../shared/cloud/actions.ts";
import { TAGS } from "../shared/resources/part.ts";

/** Their ARNs name no account, even when the account owns them. */
const WITHOUT_ACCOUNT = new Set(["image", "snapshot"]);

/** Looking at EC2, and at the parameters that name images: AWS's public ones and the account's under `/hearth/`. */
export function readStatements(): PolicyStatement[] {
  return [
    // EC2's Describe actions cannot be limited to resources.
    new PolicyStatement({ actions: ec2(EC2_READ_ACTIONS), resources: ["*"] }),
    new PolicyStatement({
      actions: SSM_READ_ACTIONS.map((action) => `ssm:${action}`),
      resources: [arn("ssm", "", "parameter/aws/service/*"), arn("ssm", Aws.ACCOUNT_ID, "parameter/hearth/*")],
    }),
  ];
}

/** Making things that carry this install's tag, and changing only things that do. */
export function changeStatements(install: string): PolicyStatement[] {
  const creates = Object.keys(EC2_CREATE_ACTIONS);
  const created = Object.values(EC2_CREATE_ACTIONS).flatMap((action) => action.creates);
  const changed = Object.values(EC2_CHANGE_ACTIONS).flatMap((action) => action.changes);
  return [
    new PolicyStatement({
      actions: ec2(creates),
      resources: ec2Arns(created),
      conditions: { StringEquals: { [`aws:RequestTag/${TAGS.install}`]: install } },
    }),
    new PolicyStatement({
      actions: ec2(["CreateTags"]),
      resources: ec2Arns(created),
      conditions: { StringEquals: { "ec2:CreateAction": creates } },
    }),
    new PolicyStatement({
      actions: ec2(Object.keys(EC2_CHANGE_ACTIONS)),
      resources: ec2Arns(changed),
      conditions: ownedBy(install),
    }),
    ...sourceStatements(install),
    ...referenceStatements(),
  ];
}

/** Whoever may copy a volume can read it, so what a create draws on must carry the tag too. */
function sourceStatements(install: string): PolicyStatement[] {
  return Object.entries<CreateAction>(EC2_CREATE_ACTIONS).flatMap(([action, { owns }]) =>
    owns ? new PolicyStatement({ actions: ec2([action]), resources: ec2Arns(owns), conditions: ownedBy(install) }) : [],
  );
}

function ownedBy(install: string): Conditions {
  return { StringEquals: { [`aws:ResourceTag/${TAGS.install}`]: install } };
}

/** A statement for each type, since one for all of them would let an action change a type that another refers to. */
function referenceStatements(): PolicyStatement[] {
  const referrers = new Map<string, string[]>();
  for (const [action, { refersTo }] of Object.entries({ ...EC2_CREATE_ACTIONS, ...EC2_CHANGE_ACTIONS })) {
    for (const type of refersTo) referrers.set(type, [...(referrers.get(type) ?? []), action]);
  }
  return [...referrers].map(
    ([type, actions]) => new PolicyStatement({ actions: ec2(actions), resources: ec2Arns([type]) }),
  );
}

function ec2(actions: readonly string[]): string[] {
  return actions.map((action) => `ec2:${action}`);
}

function ec2Arns(types: readonly string[]): string[] {
  return [...new Set(types)].map((type) => arn("ec2", WITHOUT_ACCOUNT.has(type) ? "" : Aws.ACCOUNT_ID, `${type}/*`));
}

export function arn(service: string, account: string, resource: string): string {
  return `arn:${Aws.PARTITION}:${service}:${Aws.REGION}:${account}:${resource}`;
}
