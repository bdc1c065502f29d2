import { CONNECTED, NODES, service, TAGGING, type Traits, USUAL } from "./aws-table.ts";
import { COMPUTE, fields, nodeType, ROOT, type Section } from "./notation.ts";

const TAGS = fields("Tags?");
const ZONES = fields("use_available_zones:boolean?");
const ATTACHED = `${USUAL} start=attach stop=detach`;
const POLLED = `${USUAL} poststart`;
const FORCED = fields("", { force_operation: true });
const INPUTS = fields("aws_resource_id:string? runtime_properties? force_operation? resource_config?", {
  force_operation: false,
  resource_config: {},
});

const tagged = (properties: Section = {}): Traits => ({ parent: `${NODES}.ec2.BaseType`, common: {}, properties });
const rules: Traits = { config: "ec2.SecurityGroupRules" };
const answer: Traits = { parent: `${NODES}.ec2.VpcPeeringRequest`, config: "ec2.VpcPeeringRequest" };

const runnableTypes = (): Section =>
  service(
    "ec2",
    {
      "ec2.Vpc": ["vpc", POLLED, tagged()],
      "ec2.Subnet": ["subnet", POLLED, tagged(ZONES)],
      "ec2.SecurityGroup": ["securitygroup", POLLED, tagged()],
      "ec2.SecurityGroupRuleIngress": [
        "securitygroup",
        "start=authorize_ingress_rules poststart=poststart_authorize stop=revoke_ingress_rules",
        rules,
      ],
      "ec2.SecurityGroupRuleEgress": [
        "securitygroup",
        "start=authorize_egress_rules poststart=poststart_authorize stop=revoke_egress_rules",
        rules,
      ],
      "ec2.InternetGateway": ["internet_gateway", ATTACHED, tagged()],
      "ec2.NATGateway": ["nat_gateway", USUAL, tagged()],
      "ec2.RouteTable": ["routetable", ATTACHED, tagged()],
      "ec2.Route": ["route"],
      "ec2.Interface": ["eni", `${ATTACHED} poststart`, tagged()],
      "ec2.Image": [
        "image",
        USUAL,
        { properties: fields("use_external_resource:boolean", { use_external_resource: true }) },
      ],
      "ec2.Instances": [
        "instances",
        `${POLLED} start stop`,
        {
          parent: COMPUTE,
          properties: {
            ...TAGS,
            ...TAGGING,
            ...fields("use_ipv6_ip:boolean use_public_ip:boolean use_password:boolean", {
              use_ipv6_ip: false,
              use_public_ip: false,
              use_password: false,
            }),
          },
        },
      ],
      "ec2.Keypair": [
        "keypair",
        USUAL,
        tagged(
          fields("secret_name?", {
            log_create_response: false,
            store_in_runtime_properties: false,
            create_secret: false,
            update_existing_secret: false,
            cloudify_tagging: false,
          }),
        ),
      ],
      "ec2.ElasticIP": [
        "elasticip",
        ATTACHED,
        {
          properties: fields("Tags?", { use_unassociated_addresses: false, attach_existing_address: false }),
          inputs: { start: FORCED, stop: FORCED },
        },
      ],
      "ec2.EBSVolume": ["ebs", POLLED, tagged({ ...ZONES, ...fields("device_name:string", { device_name: "" }) })],
      "ec2.EBSAttachment": ["ebs", "create=attach delete=detach"],
    },
    INPUTS,
  );

const otherTypes = (): Section =>
  service("ec2", {
    "ec2.VpcPeering": ["vpc_peering", `${USUAL} start=modify`, tagged()],
    "ec2.VpcPeeringRequest": ["vpc_peering", ""],
    "ec2.VpcPeeringAcceptRequest": ["vpc_peering", "precreate=prepare create=accept", answer],
    "ec2.VpcPeeringRejectRequest": ["vpc_peering", "precreate=prepare create=reject", answer],
    "ec2.SpotInstances": ["spot_instances", `${USUAL} configure stop`, { parent: COMPUTE, properties: TAGS }],
    "ec2.SpotFleetRequest": [
      "spot_fleet_request",
      POLLED,
      { ...tagged(), inputs: { delete: fields("terminate_instances:boolean", { terminate_instances: true }) } },
    ],
    "ec2.NetworkACL": ["networkacl", ATTACHED, tagged()],
    "ec2.NetworkAclEntry": ["networkaclentry"],
    "ec2.DHCPOptions": ["dhcp", ATTACHED],
    "ec2.VPNGateway": ["vpn_gateway", ATTACHED, tagged()],
    "ec2.VPNConnection": ["vpn_connection"],
    "ec2.VPNConnectionRoute": ["vpn_connection_route"],
    "ec2.CustomerGateway": ["customer_gateway", USUAL, tagged()],
    "ec2.TransitGateway": ["transit_gateway", USUAL, tagged()],
    "ec2.TransitGatewayRouteTable": ["transit_gateway_routetable", ATTACHED, tagged()],
    "ec2.TransitGatewayRoute": ["transit_gateway_route"],
    "ec2.Tags": ["tags"],
  });

export const ec2Types = (): Section => ({
  [`${NODES}.ec2.BaseType`]: nodeType(ROOT, { ...TAGS, ...CONNECTED, ...TAGGING }),
  ...runnableTypes(),
  ...otherTypes(),
});
