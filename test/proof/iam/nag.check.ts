import { Vpc } from "aws-cdk-lib/aws-ec2";
import { AwsSolutionsChecks } from "cdk-nag";
import { expect, test } from "vitest";
import { synthesize } from "./synthesize.ts";

/** Each is a rule and its finding, where in the install it may occur, and why that is right. */
const EXCEPTIONS: readonly [finding: RegExp, where: RegExp, reason: string][] = [
  [/^APIG4$/, /^HttpApi\/DefaultRoute/, "Heat's clients send a token, which the handler checks."],
  [/^L1$/, /./, "Hearth targets Node 24, a supported LTS runtime, and moves only after testing on the next."],
  [/^S1$/, /^Storage\/Blobs/, "Only the Lambdas use it, and they encrypt what they put there."],
  [/^S1$/, /^Uploads\/Bucket/, "Every upload is kept as a version. Who made it is for the account's CloudTrail."],
  [/^SF1$/, /^Machine/, "The execution history has the same events, and they carry only ids and counters."],
  [/^SF2$/, /^Machine/, "A trace would show only polling. A stack's events say where its time went."],
  [/^IAM5.*::\*\]$/, /^(Api|Schedule|CloudWorker|Upload|Alarm)Role/, "Listing actions cannot be limited to resources."],
  [/^IAM5.*::\*\]$/, /^HostWorkerRole/, "Lambda needs this to join a VPC, and it is denied to the function's code."],
  [/^IAM5.*::\*\]$/, /^RunCommand\/Role/, "These are the SSM Agent's channels, which have no ARN known beforehand."],
  [/^IAM5.*(Blobs|UploadsBucket)\w+\.Arn>\//, /Role/, "Objects in the install's own buckets are named at run time."],
  [/^IAM5.*:parameter\/(hearth|aws\/service)\/\*/, /Role/, "A profile may name any image parameter under these paths."],
  [/^IAM5.*:execution:/, /^(Api|Resume)Role/, "Executions of the install's own machine are named at run time."],
  [/^IAM5.*(HostWorker|Relay|CloudWorker|Schedule)\w+\.Arn>:\*/, /Role/, "The versions of one function."],
  [/^IAM5.*:(ec2|elasticloadbalancing):/, /^CloudWorkerRole/, "AWS picks the ids. Changes need the install's tag."],
  [/^IAM5.*:alarm:\*/, /^(CloudWorker|Alarm)Role/, "It allows only listing, which is by prefix and names no alarm."],
  [/^IAM5.*(:alarm:hearth\/[\w-]+\/|:s3:::hearth-\w+-)\*/, /^CloudWorkerRole/, "Names with the install's own prefix."],
  [/^IAM5.*aws-service-role\/elasticloadbalancing/, /^CloudWorkerRole/, "ELB names the role that it makes for itself."],
];

test("the install, with every option, passes cdk-nag's AwsSolutions rules but for exceptions that are all needed", () => {
  const findings: [string, string][] = [];
  synthesize({
    props: (stack) => ({ runCommand: true, hostNetwork: { vpc: new Vpc(stack, "Vpc") } }),
    inspect(app) {
      const { violations } = new AwsSolutionsChecks().validateScope(
        app.node.findChild("Test").node.findChild("Hearth"),
      );
      for (const { ruleName, violatingResources } of violations) {
        for (const { constructPath = "" } of violatingResources) {
          findings.push([ruleName.replace("AwsSolutions-", ""), constructPath.replace("Test/Hearth/", "")]);
        }
      }
    },
  });
  const covers = ([finding, where]: (typeof EXCEPTIONS)[number], [rule, path]: string[]) =>
    finding.test(rule) && where.test(path);
  expect(findings.filter((one) => !EXCEPTIONS.some((exception) => covers(exception, one)))).toEqual([]);
  expect(EXCEPTIONS.filter((exception) => !findings.some((one) => covers(exception, one)))).toEqual([]);
  console.log(`cdk-nag: ${findings.length} findings under ${EXCEPTIONS.length} exceptions.`);
});
