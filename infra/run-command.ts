import { Aws } from "aws-cdk-lib";
import { InstanceProfile, PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { SSM_DOCUMENT } from "../shared/cloud/actions.ts";
import { TAGS } from "../shared/resources/part.ts";
import { arn } from "./cloud-policy.ts";

/** What the SSM Agent needs to take commands. AWS's managed policy would also let an instance read every parameter. */
const AGENT_ACTIONS = [
  "ssm:UpdateInstanceInformation",
  "ssmmessages:CreateControlChannel",
  "ssmmessages:CreateDataChannel",
  "ssmmessages:OpenControlChannel",
  "ssmmessages:OpenDataChannel",
  "ec2messages:AcknowledgeMessage",
  "ec2messages:DeleteMessage",
  "ec2messages:FailMessage",
  "ec2messages:GetEndpoint",
  "ec2messages:GetMessages",
  "ec2messages:SendReply",
];

/** An instance profile for the SSM Agent, and the worker's rights to hand it out and to send commands. */
export class RunCommand extends Construct {
  readonly profile: InstanceProfile;

  constructor(scope: Construct, id: string, install: string, worker: Lambda) {
    super(scope, id);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("ec2.amazonaws.com") });
    role.addToPolicy(new PolicyStatement({ actions: AGENT_ACTIONS, resources: ["*"] }));
    this.profile = new InstanceProfile(this, "Profile", { role });

    const statements = [
      { actions: ["iam:PassRole"], resources: [role.roleArn] },
      { actions: ["ssm:SendCommand"], resources: [arn("ssm", "", `document/${SSM_DOCUMENT}`)] },
      {
        actions: ["ssm:SendCommand"],
        resources: [arn("ec2", Aws.ACCOUNT_ID, "instance/*")],
        conditions: { StringEquals: { [`ssm:resourceTag/${TAGS.install}`]: install } },
      },
      // This action cannot be limited to resources.
      { actions: ["ssm:GetCommandInvocation"], resources: ["*"] },
    ];
    for (const statement of statements) worker.addToRolePolicy(new PolicyStatement(statement));
  }
}
