import { deployGroup, securityGroup } from "../neutron/security-group.ts";
import { extend, leaveOut } from "./extend.ts";
import { vpc_id, vpcNamed } from "./vpc-id.ts";

export const ibmSecurityGroup = extend(securityGroup, {
  name: "IBM::EC2::SecurityGroup",
  description: "OS::Neutron::SecurityGroup. Given a VPC, it is made there from the start.",
  extras: { vpc_id },

  async deploy(context, properties, tags) {
    leaveOut(context, tags);
    return deployGroup(context, properties, await vpcNamed(context, properties.vpc_id));
  },
});
