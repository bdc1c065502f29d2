import { HEAT_TYPES } from "../dialects/heat/heat-types.ts";

/** Types of Heat's plug-ins and of other vendors' engines. */
const VENDORS =
  /^(F5|DockerInc|Rackspace|OTC|OSE|Cisco|Nuage|IBM::(?!EC2::)\w+|OS::(Contrail\w*|Nuage|Huawei|LBaaS))(::|$)/;

/** The first pattern that matches gives the reason. */
const REASONS: readonly (readonly [RegExp, string])[] = [
  [/DeployedServer/, "Hearth sends software deployments only to servers that it has launched."],
  [/Senlin/, "Use OS::Heat::AutoScalingGroup."],
  [/L7(Policy|Rule)/, "A Network Load Balancer does not read requests. Give each pool a listener of its own."],
  [/Octavia::(Flavor|AvailabilityZone)/, "Every balancer is a Network Load Balancer, in the zone of its subnet."],
  [
    /LBaaS|LoadBalanc|Neutron::(Pool|PoolMember|HealthMonitor)$/,
    "Use OS::Octavia::LoadBalancer, with a Listener and a Pool.",
  ],
  [/Alarm/, "Hearth's alarms watch CPU use. Use OS::Aodh::GnocchiAggregationByResourcesAlarm."],
  [/Keystone|IAM|AccessPolicy/, "Users, roles and projects are IAM's business, and Hearth has no rights there."],
  [/Glance/, "Import the image as an AMI, and map its name under images in the profile."],
  [/Nova::Flavor/, "EC2's instance types are fixed. Map the flavor's name under flavors in the profile."],
  [
    /Quota|HostAggregate|VolumeType|QoS|Blazar|Ironic|RBAC|Metering/,
    "It is for a cloud's operator, and on AWS that is Amazon.",
  ],
  [
    /ProviderNet|Segment|Trunk|L2Gateway|NetworkGateway/,
    "A VPC has no layer 2. Map the network's name to a subnet under networks in the profile.",
  ],
  [/Firewall/, "Use security groups."],
  [/VPN|IKE|IPsec/, "AWS's Site-to-Site VPN works differently, and has to be set up by itself."],
  [/Designate/, "Hearth does not manage DNS."],
  [/Trove/, "Hearth does not manage databases."],
];

/** Why a type that other engines know cannot be deployed here. Undefined for a name that is simply wrong. */
export function whyUnsupported(type: string): string | undefined {
  if (!HEAT_TYPES.has(type) && !VENDORS.test(type)) return undefined;
  return REASONS.find(([pattern]) => pattern.test(type))?.[1] ?? "It has no counterpart on EC2.";
}
