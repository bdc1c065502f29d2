import { deployRouter, router } from "../neutron/router.ts";
import { routerInterface } from "../neutron/router-interface.ts";
import { extend, leaveOut, tagging } from "./extend.ts";
import { vpc_id, vpcNamed } from "./vpc-id.ts";

export const ibmRouteTable = extend(router, {
  name: "IBM::EC2::RouteTable",
  description: "OS::Neutron::Router. Given a VPC, it is a route table there from the start.",
  extras: { vpc_id },

  async deploy(context, properties, tags) {
    const vpc = await vpcNamed(context, properties.vpc_id);
    if (!vpc) leaveOut(context, tags);
    return deployRouter(tagging(context, tags), properties, vpc);
  },
});

export const ibmRouteTableAssociation = extend(routerInterface, {
  name: "IBM::EC2::RouteTableAssociation",
  description: "OS::Neutron::RouterInterface, by another name.",
  extras: {},

  deploy(context, properties, tags) {
    leaveOut(context, tags);
    return routerInterface.deploy(context, properties);
  },
});
