import { CLIENT, NODES, RESOURCE_ID, service, TAGGING, type Traits, USUAL } from "./aws-table.ts";
import { fields, nodeType, operations, ROOT, type Section } from "./notation.ts";

const BARE = "create delete";
const STARTED = `${USUAL} start`;
const MAKE_ONLY = "precreate=prepare create";
const SWIFT = fields("swift_config:cloudify.datatypes.swift.Connection");
const WAIT = fields("minimum_wait_time:integer", { minimum_wait_time: 0 });

const tagging: Traits = { properties: TAGGING };
const configured: Traits = { configRequired: true };

/** The AWS plugin's types outside EC2. They are valid in a blueprint, but Hearth lacks their tasks. */
export const serviceTypes = (): Section => ({
  ...service("dynamodb", { "dynamodb.Table": ["table", BARE] }),
  ...service("iam", {
    "iam.Group": ["group", BARE],
    "iam.AccessKey": ["access_key", "configure", { common: {} }],
    "iam.LoginProfile": ["login_profile", "configure", { common: CLIENT }],
    "iam.User": ["user", BARE],
    "iam.Role": ["role", `precreate ${BARE}`, { properties: fields("policy_arns:list", { policy_arns: [] }) }],
    "iam.RolePolicy": ["role_policy", BARE],
    "iam.InstanceProfile": ["instance_profile", BARE],
    "iam.Policy": ["policy", BARE],
  }),
  ...service("lambda_serverless", {
    "lambda.Function": ["function", BARE],
    "lambda.Invoke": ["invoke", "configure", { common: fields("", { resource_encoding: "utf-8" }) }],
    "lambda.Permission": ["permission"],
  }),
  ...service("rds", {
    "rds.Instance": ["instance", STARTED],
    "rds.InstanceReadReplica": ["instance_read_replica"],
    "rds.SubnetGroup": ["subnet_group"],
    "rds.OptionGroup": ["option_group", BARE],
    "rds.Option": ["option", "configure"],
    "rds.ParameterGroup": ["parameter_group", `${BARE} configure`],
    "rds.Parameter": ["parameter", "configure"],
  }),
  ...service("route53", { "route53.HostedZone": ["hosted_zone"], "route53.RecordSet": ["record_set"] }),
  ...service("sqs", { "SQS.Queue": ["queue"] }),
  ...service("sns", { "SNS.Topic": ["topic"], "SNS.Subscription": ["subscription", STARTED] }),
  ...service("elb", {
    "elb.LoadBalancer": ["load_balancer", `${USUAL} start=modify`, tagging],
    "elb.Listener": ["listener", USUAL, tagging],
    "elb.Rule": ["rule", USUAL, tagging],
    "elb.TargetGroup": ["target_group", `${USUAL} start=modify`, tagging],
    "elb.Classic.LoadBalancer": ["classic.load_balancer", STARTED, tagging],
    "elb.Classic.HealthCheck": ["classic.health_check", MAKE_ONLY, tagging],
    "elb.Classic.Listener": ["classic.listener", USUAL, tagging],
    "elb.Classic.Policy": ["classic.policy", USUAL, { ...tagging, ...configured }],
    "elb.Classic.Policy.Stickiness": [
      "classic.policy",
      "create=create_sticky start=start_sticky",
      { ...configured, parent: `${NODES}.elb.Classic.Policy`, config: "elb.Classic.StickinessPolicy" },
    ],
  }),
  ...service("s3", {
    "s3.BaseBucket": ["bucket", USUAL, { common: RESOURCE_ID, config: "s3.Bucket" }],
    "s3.BaseBucketObject": [
      "bucket_object",
      USUAL,
      {
        common: RESOURCE_ID,
        config: "s3.BucketObject",
        properties: fields("source_type:string path:string", { source_type: "local", path: "" }),
      },
    ],
    "s3.BucketPolicy": ["bucket_policy"],
    "s3.BucketLifecycleConfiguration": ["lifecycle_configuration"],
    "s3.BucketTagging": ["tagging"],
  }),
  [`${NODES}.s3.Bucket`]: nodeType(`${NODES}.s3.BaseBucket`, CLIENT),
  [`${NODES}.s3.BucketObject`]: nodeType(`${NODES}.s3.BaseBucketObject`, CLIENT),
  "cloudify.nodes.swift.s3.Bucket": nodeType(`${NODES}.s3.BaseBucket`, SWIFT),
  "cloudify.nodes.swift.s3.BucketObject": nodeType(`${NODES}.s3.BaseBucketObject`, SWIFT),
  ...service("autoscaling", {
    "autoscaling.Group": ["autoscaling_group", `${USUAL} stop`],
    "autoscaling.LaunchConfiguration": ["launch_configuration"],
    "autoscaling.Policy": ["policy"],
    "autoscaling.LifecycleHook": ["lifecycle_hook"],
    "autoscaling.NotificationConfiguration": ["notification_configuration"],
  }),
  ...service("cloudwatch", {
    "cloudwatch.Alarm": ["alarm"],
    "cloudwatch.Rule": ["rule"],
    "cloudwatch.Event": ["event", MAKE_ONLY],
    "cloudwatch.Target": ["target"],
  }),
  ...service("efs", {
    "efs.FileSystem": ["file_system"],
    "efs.MountTarget": ["mount_target"],
    "efs.FileSystemTags": ["tags"],
  }),
  ...service("kms", {
    "kms.CustomerMasterKey": ["key", `${USUAL} start=enable stop=disable`],
    "kms.Alias": ["alias"],
    "kms.Grant": ["grant"],
  }),
  ...service("cloudformation", {
    "CloudFormation.Stack": ["stack", STARTED, { inputs: { create: WAIT, delete: WAIT } }],
  }),
  ...service("ecs", {
    "ecs.Cluster": ["cluster", USUAL, { config: "ECS.Cluster" }],
    "ecs.Service": ["service", USUAL, { config: "ECS.Service" }],
    "ecs.TaskDefinition": ["task_definition", USUAL, { config: "ECS.TaskDefinition" }],
  }),
  ...service("eks", {
    "eks.Cluster": [
      "cluster",
      `${USUAL} poststart`,
      {
        config: "EKS.Cluster",
        properties: {
          ...TAGGING,
          ...fields("store_kube_config_in_runtime:boolean", { store_kube_config_in_runtime: true }),
        },
      },
    ],
    "eks.NodeGroup": ["node_group", `${STARTED} poststart`, { ...tagging, config: "EKS.NodeGroup" }],
  }),
  ...service("codepipeline", { "codepipeline.Pipeline": ["pipeline", USUAL, configured] }),
  ...service("cognito", {
    "cognitoidp.UserPool": ["user_pool", USUAL, configured],
    "cognitoidp.UserPoolClient": ["user_pool_client", USUAL, configured],
    "cognitoidp.IdentityProvider": ["identity_provider", USUAL, configured],
    "cognito.IdentityPool": ["identity_pool", USUAL, configured],
  }),
  ...service("ecr", {
    "ecr.AuthenticationToken": ["authorization_token", MAKE_ONLY, configured],
    "ecr.Repository": ["repository", USUAL, configured],
  }),
  "cloudify.nodes.resources.AmazonWebServices": nodeType(
    ROOT,
    {
      ...CLIENT,
      ...fields("regions:list resource_config:dict", {
        regions: [],
        resource_config: { resource_types: ["AWS::EKS::CLUSTER"] },
      }),
    },
    operations("aws.cloudify_aws.workflows.resources", "create=initialize delete=deinitialize"),
  ),
});
