import { dataType, each, prefixed, type Section } from "./notation.ts";

export const DATA = "cloudify.datatypes.aws";

/** The parameters of an API call. Those that are not listed go in `kwargs`. */
const call = (declared = "", defaults: Section = {}): Section => dataType(declared, { ...defaults, kwargs: {} });

const LAUNCH_TEMPLATE = "LaunchTemplateId:string? LaunchTemplateName:string? Version:string?";
const MAPPINGS = "ec2.Image.config.create.BlockDeviceMappings";
const LAMBDA_TRUST = {
  Version: "2012-10-17",
  Statement: [{ Effect: "Allow", Principal: { Service: "lambda.amazonaws.com" }, Action: "sts:AssumeRole" }],
};

/** The types of `resource_config`, each without its ending, ".config". */
const configs = (): Section => ({
  ...each(
    `iam.AccessKey lambda.Invoke rds.Instance rds.InstanceReadReplica rds.SubnetGroup rds.OptionGroup rds.Option
    rds.ParameterGroup rds.Parameter route53.HostedZone route53.RecordSet SQS.Queue SNS.Topic SNS.Subscription
    ec2.VpcPeering ec2.VpcPeeringRequest ec2.NetworkACL ec2.Interface ec2.SpotInstances ec2.SpotFleetRequest
    ec2.NetworkAclEntry ec2.DHCPOptions ec2.VPNGateway ec2.VPNConnection ec2.VPNConnectionRoute ec2.CustomerGateway
    ec2.InternetGateway ec2.TransitGateway ec2.TransitGatewayVPCAttachment ec2.TransitGatewayRouteTable
    ec2.TransitGatewayRoute ec2.RouteTable ec2.Route ec2.Tags ec2.EBSAttachment autoscaling.NotificationConfiguration
    cloudwatch.Alarm cloudwatch.Rule cloudwatch.Event cloudwatch.Target efs.FileSystem efs.FileSystemTags
    efs.MountTarget kms.CustomerMasterKey kms.Alias kms.Grant CloudFormation.Stack ECS.Cluster ECS.Service
    ECS.TaskDefinition EKS.Cluster EKS.NodeGroup codepipeline.Pipeline`,
    () => call(),
  ),
  "ec2.Vpc": call("CidrBlock:string"),
  "ec2.Subnet": call("AvailabilityZone:string? CidrBlock:string? VpcId:string?"),
  "ec2.SecurityGroup": call("Description:string GroupName:string VpcId:string?"),
  "ec2.SecurityGroupRules": call("", { IpPermissions: [] }),
  "ec2.NATGateway": call("ConnectivityType:string?"),
  "ec2.Instances": call(
    `MinCount:integer MaxCount:integer ImageId:string? InstanceType:string? LaunchTemplate:${DATA}.ec2.Instances.LaunchTemplate?`,
    { MinCount: 1, MaxCount: 1 },
  ),
  "ec2.Keypair": call("KeyName:string? PublicKeyMaterial:string?"),
  "ec2.ElasticIP": call("Domain:string", { Domain: "vpc" }),
  "ec2.Image": call(`BlockDeviceMappings:${DATA}.${MAPPINGS}? Description:string? DryRun:boolean? InstanceId:string?
    Name:string? NoReboot:boolean? TagSpecifications:${DATA}.TagSpecifications?`),
  "ec2.EBSVolume": call("AvailabilityZone:string Size:integer?"),
  "dynamodb.Table": call("TableName:string BillingMode:string?", {
    ...each("AttributeDefinitions KeySchema LocalSecondaryIndexes GlobalSecondaryIndexes", () => []),
    ...each("ProvisionedThroughput StreamSpecification SSESpecification", () => ({})),
  }),
  "iam.Group": call("Path:string? GroupName:string", { GroupName: "cfy_CloudifyGroup" }),
  "iam.LoginProfile": call("UserName:string? Password:string? PasswordResetRequired:boolean?"),
  "iam.User": call("UserName:string? Path:string? PermissionsBoundary:string?", { Tags: [] }),
  "iam.Role": call("RoleName:string Path:string?", {
    RoleName: "cfy_lambdarole",
    AssumeRolePolicyDocument: LAMBDA_TRUST,
  }),
  "iam.RolePolicy": call("RoleName:string? PolicyName:string PolicyDocument:string"),
  "iam.InstanceProfile": call("InstanceProfileName:string Path:string", {
    InstanceProfileName: "cfy_iam_user_instance_profile",
  }),
  "iam.Policy": call("PolicyName:string Path:string? PolicyDocument:string Description:string?"),
  "lambda.Function": call("FunctionName:string Runtime:string Handler:string Code"),
  "lambda.Permission": call("FunctionName:string? StatementId:string Action:string Principal:string"),
  "elb.LoadBalancer": call("Name:string"),
  "elb.TargetGroup": call(
    "Name:string Protocol:string? Port:string? HealthCheckProtocol:string? HealthCheckPort:string?",
  ),
  "elb.Listener": call("Protocol:string Port:integer", { DefaultActions: [] }),
  "elb.Rule": call("Priority:integer", { Conditions: [], Actions: [] }),
  "elb.Classic.LoadBalancer": call("LoadBalancerName:string", { Listeners: {} }),
  "elb.Classic.Listener": call("LoadBalancerName:string?", { Listeners: {} }),
  "elb.Classic.HealthCheck": call(`LoadBalancerName:string? HealthCheck:${DATA}.elb.Classic.healthCheck.healthCheck`),
  "elb.Classic.Policy": call("LoadBalancerName:string? PolicyName:string PolicyTypeName:string"),
  "elb.Classic.StickinessPolicy": call("LoadBalancerName:string? PolicyName:string CookieExpirationPeriod:integer?"),
  "s3.Bucket": call(`Bucket:string ACL:string? CreateBucketConfiguration:${DATA}.s3.CreateBucketConfiguration?`),
  "s3.BucketObject": call("Bucket:string? Key:string? ACL:string?"),
  "s3.BucketTagging": call(`Bucket:string? Tagging:${DATA}.s3.BucketTagging.Tagging`),
  "s3.BucketLifecycleConfiguration": call(
    `Bucket:string? LifecycleConfiguration:${DATA}.s3.BucketLifecycleConfiguration.Lifecycle?`,
  ),
  "s3.BucketPolicy": call("Bucket:string? ConfirmRemoveSelfBucketAccess:boolean?", { Policy: {} }),
  "autoscaling.Group": call(`AutoScalingGroupName:string LaunchConfigurationName:string? InstanceId:string?
    LaunchTemplate:${DATA}.autoscaling.LaunchTemplate? MinSize:integer MaxSize:integer`),
  "autoscaling.LaunchConfiguration": call(`LaunchConfigurationName:string ImageId:string? InstanceType:string?
    InstanceId:string? KeyName:string?`),
  "autoscaling.Policy": call(`AutoScalingGroupName:string? PolicyName:string PolicyType:string? AdjustmentType:string?
    ScalingAdjustment:integer?`),
  "autoscaling.LifecycleHook": call(
    "LifecycleHookName:string AutoScalingGroupName:string? LifecycleTransition:string?",
  ),
  "cognitoidp.UserPool": call(`PoolName:string Policies:dict? LambdaConfig:dict? AutoVerifiedAttributes:list?
    AliasAttributes:list? UsernameAttributes:list? SmsVerificationMessage:string? EmailVerificationMessage:string?
    EmailVerificationSubject:string? VerificationMessageTemplate:dict? SmsAuthenticationMessage:string?
    MfaConfiguration:string UserAttributeUpdateSettings:dict? DeviceConfiguration:dict? EmailConfiguration:dict?
    SmsConfiguration:dict? UserPoolTags:dict? AdminCreateUserConfig:dict? Schema:list? UserPoolAddOns:dict?
    UsernameConfiguration:dict? AccountRecoverySetting:dict?`),
  "cognitoidp.UserPoolClient": call(`UserPoolId:string ClientName:string GenerateSecret:boolean?
    RefreshTokenValidity:integer? AccessTokenValidity:integer? IdTokenValidity:integer? TokenValidityUnits:dict?
    ReadAttributes:list? CallbackURLs:list? ExplicitAuthFlows:list? SupportedIdentityProviders:list? LogoutURLs:list?
    DefaultRedirectURI:string? AllowedOAuthFlows:list? AllowedOAuthScopes:list? AllowedOAuthFlowsUserPoolClient:boolean?
    AnalyticsConfiguration:dict? PreventUserExistenceErrors:string? EnableTokenRevocation:boolean?
    EnablePropagateAdditionalUserContextData:boolean? AuthSessionValidity:integer?`),
  "cognitoidp.IdentityProvider": call(`UserPoolId:string ProviderName:string ProviderType:string ProviderDetails:dict
    AttributeMapping:dict? IdpIdentifiers:list?`),
  "cognito.IdentityPool": call(`IdentityPoolName:string AllowUnauthenticatedIdentities:boolean AllowClassicFlow:boolean?
    SupportedLoginProviders:dict? DeveloperProviderName:string? OpenIdConnectProviderARNs:list?
    CognitoIdentityProviders:list? SamlProviderARNs:list? IdentityPoolTags:dict?`),
  "ecr.AuthenticationToken": dataType("registryIds:list"),
  "ecr.Repository": dataType(
    `registryId:string? repositoryName:string tags:list? imageTagMutability:string imageScanningConfiguration:dict
    encryptionConfiguration:dict`,
    {
      imageTagMutability: "MUTABLE",
      imageScanningConfiguration: { scanOnPush: true },
      encryptionConfiguration: { encryptionType: "AES256" },
    },
  ),
});

const structures = (): Section => ({
  ConnectionConfig: dataType(`aws_session_token:string? aws_access_key_id:string? aws_secret_access_key:string?
    region_name:string? endpoint_url:string? api_version:string? assume_role:string? additional_config?`),
  TagSpecifications: dataType("ResourceType:string? Tags:list?"),
  ...each("ec2.Instances.LaunchTemplate autoscaling.LaunchTemplate", () => dataType(LAUNCH_TEMPLATE)),
  [MAPPINGS]: call(`DeviceName:string? VirtualName:string? Ebs:${DATA}.${MAPPINGS}.Ebs? NoDevice:string?`),
  [`${MAPPINGS}.Ebs`]: call(`DeleteOnTermination:boolean? Iops:integer? SnapshotId:string? VolumeSize:integer?
    VolumeType:string? KmsKeyId:string? Throughput:integer? OutpostArn:string? Encrypted:boolean?`),
  "elb.Classic.healthCheck.healthCheck": dataType(
    "Target:string Interval:integer Timeout:integer UnhealthyThreshold:integer HealthyThreshold:integer",
  ),
  "s3.BucketTagging.Tagging": dataType("", { TagSet: [] }),
  "s3.BucketLifecycleConfiguration.Lifecycle": dataType("", { Rules: [] }),
  "s3.CreateBucketConfiguration": dataType("LocationConstraint:string?"),
});

export const awsDataTypes = (): Section => ({
  ...prefixed(`${DATA}.`, structures()),
  ...Object.fromEntries(Object.entries(configs()).map(([name, type]) => [`${DATA}.${name}.config`, type])),
  "cloudify.datatypes.swift.Connection": dataType(
    "swift_username:string swift_password:string swift_auth_url:string swift_region_name:string",
  ),
});
