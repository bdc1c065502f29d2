import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { AttributeType, BillingMode, Table } from "aws-cdk-lib/aws-dynamodb";
import { Effect, type IGrantable, PolicyStatement } from "aws-cdk-lib/aws-iam";
import { Key } from "aws-cdk-lib/aws-kms";
import { BlockPublicAccess, Bucket, BucketEncryption } from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { TABLE } from "../shared/store/table.ts";

const ITEM_ACTIONS = ["GetItem", "PutItem", "DeleteItem", "BatchWriteItem", "Query"].map((name) => `dynamodb:${name}`);

/** All of an install's state. It outlives the install, because it is the only record of what the stacks own. */
export class Storage extends Construct {
  private readonly table = new Table(this, "Table", {
    partitionKey: { name: TABLE.partitionKey, type: AttributeType.STRING },
    sortKey: { name: TABLE.sortKey, type: AttributeType.STRING },
    timeToLiveAttribute: TABLE.timeToLive,
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  });

  private readonly bucket = new Bucket(this, "Blobs", {
    encryption: BucketEncryption.S3_MANAGED,
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    enforceSSL: true,
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  });

  private readonly key = new Key(this, "Key", {
    description: "Wraps the keys that encrypt Hearth's state",
    enableKeyRotation: true,
    // The longest that KMS allows. Each of the first two rotations adds a dollar a month, and data keys change daily.
    rotationPeriod: Duration.days(2560),
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  });

  /** Tells a Lambda where the state is. */
  readonly environment = {
    HEARTH_TABLE: this.table.tableName,
    HEARTH_BUCKET: this.bucket.bucketName,
    HEARTH_KEY: this.key.keyArn,
  };

  grantUse({ grantPrincipal }: IGrantable): void {
    const statements = [
      { actions: ITEM_ACTIONS, resources: [this.table.tableArn] },
      { actions: ["s3:GetObject", "s3:PutObject"], resources: [this.bucket.arnForObjects("*")] },
      { actions: ["kms:Encrypt", "kms:Decrypt"], resources: [this.key.keyArn] },
    ];
    for (const statement of statements) grantPrincipal.addToPrincipalPolicy(new PolicyStatement(statement));
  }

  /** Finding deleted stacks, and removing their blobs. */
  grantExpiry({ grantPrincipal }: IGrantable): void {
    const statements = [
      { actions: ["dynamodb:Scan"], resources: [this.table.tableArn] },
      { actions: ["s3:ListBucket"], resources: [this.bucket.bucketArn] },
      { actions: ["s3:DeleteObject"], resources: [this.bucket.arnForObjects("stacks/*")] },
    ];
    for (const statement of statements) grantPrincipal.addToPrincipalPolicy(new PolicyStatement(statement));
  }

  /** Whoever can write a token's item can mint one. */
  denyTokens({ grantPrincipal }: IGrantable): void {
    grantPrincipal.addToPrincipalPolicy(
      new PolicyStatement({
        effect: Effect.DENY,
        actions: ITEM_ACTIONS,
        resources: [this.table.tableArn],
        conditions: { "ForAnyValue:StringLike": { "dynamodb:LeadingKeys": ["token#*"] } },
      }),
    );
  }
}
