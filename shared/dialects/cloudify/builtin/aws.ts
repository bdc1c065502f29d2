import { awsDataTypes } from "./aws-data.ts";
import { ec2Types } from "./aws-ec2.ts";
import { serviceTypes } from "./aws-services.ts";
import { moduleOf } from "./aws-table.ts";
import { fields, operations, plugins, prefixed, relationshipType, type Section, workflows } from "./notation.ts";

const PARENT = "cloudify.relationships.aws.connected_to";
const ATTACH = "establish=attach_to unlink=detach_from";
const PREPARE = "preconfigure=prepare_assoc unlink=detach_from";

const link = (side: "source" | "target", service: string, module: string, listed: string): Section =>
  relationshipType(PARENT, { [side]: operations(moduleOf(service, module), listed) });

const relationships = (): Section => ({
  connected_to: relationshipType("cloudify.relationships.connected_to"),
  "ebs.attachment.connected_to": link(
    "target",
    "ec2",
    "ebs",
    "establish=attach_using_relationship unlink=detach_using_relationship",
  ),
  "ec2.subnet_connected_to_vpc": link("source", "ec2", "subnet", "establish=set_subnet unlink=unset_subnet"),
  "ec2.attach_transit_gateway_to_vpc": relationshipType(PARENT, {
    source: operations(moduleOf("ec2", "transit_gateway"), "unlink=delete_vpc_attachment"),
    target: operations(
      moduleOf("ec2", "transit_gateway"),
      "establish=request_vpc_attachment",
      fields("SubnetIds:list? Options:dict? TagSpecifications:list?"),
    ),
  }),
  "iam.user.connected_to": link("source", "iam", "user", ATTACH),
  "iam.group.connected_to": link("source", "iam", "group", ATTACH),
  "iam.access_key.connected_to": link("source", "iam", "access_key", ATTACH),
  "iam.login_profile.connected_to": link("source", "iam", "login_profile", ATTACH),
  "iam.role.connected_to": link("source", "iam", "role", ATTACH),
  "cognito.set_identity_pool_roles": link("source", "cognito", "identity_pool", "establish=set unlink=unset"),
  "lambda.invoke.connected_to": link("source", "lambda_serverless", "invoke", ATTACH),
  "lambda.permission.connected_to": link("source", "lambda_serverless", "permission", PREPARE),
  "rds.instance_read_replica.connected_to": link("source", "rds", "instance_read_replica", PREPARE),
  "rds.instance.connected_to": link("source", "rds", "instance", PREPARE),
  "rds.subnet_group.connected_to": link("source", "rds", "subnet_group", PREPARE),
  "rds.parameter_group.connected_to": link("source", "rds", "parameter_group", ATTACH),
  "rds.parameter.connected_to": link("source", "rds", "parameter", ATTACH),
  "rds.option_group.connected_to": link("source", "rds", "option_group", ATTACH),
  "rds.option.connected_to": link("source", "rds", "option", ATTACH),
  "route53.hosted_zone.connected_to": link("source", "route53", "hosted_zone", PREPARE),
  "route53.record_set.connected_to": link("source", "route53", "record_set", PREPARE),
  "elb.instance.connected_to": link("source", "elb", "classic.load_balancer", "establish=assoc unlink=disassoc"),
  "eks.connected_to_eks_cluster": link(
    "target",
    "eks",
    "cluster",
    "establish=refresh_kubeconfig unlink=refresh_kubeconfig",
  ),
});

export const awsPlugin = (): Section => ({
  plugins: plugins("aws"),
  data_types: awsDataTypes(),
  node_types: { ...ec2Types(), ...serviceTypes() },
  relationships: prefixed("cloudify.relationships.aws.", relationships()),
  workflows: workflows("aws", "discover_and_deploy"),
});
