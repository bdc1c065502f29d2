import { nameAndTags } from "../ec2/labels.ts";
import { makeVpc } from "../ec2/named-vpcs.ts";
import { deployNet, net } from "../neutron/net.ts";
import { boolean, string } from "../schema.ts";
import { extend, leaveOut, TAGS_PATH } from "./extend.ts";

export const ibmVpc = extend(net, {
  name: "IBM::EC2::VPC",
  description: "OS::Neutron::Net. With a cidr, or a setting that is not the default, it is a VPC of its own.",
  extras: {
    cidr: string("The VPC's block of addresses. By default, the /16 around each subnet.", { format: "net_cidr" }),
    enable_dns_support: boolean("Whether the VPC's resolver answers. By default it does.", { onChange: "update" }),
    enable_dns_hostnames: boolean("Whether public addresses get DNS names. By default they do.", {
      onChange: "update",
    }),
    instance_tenancy: string("Whether its servers run on hardware of their own.", {
      allowed: ["default", "dedicated"],
    }),
  },

  deploy(context, properties, tags) {
    const { cidr, enable_dns_support: dnsSupport, enable_dns_hostnames, instance_tenancy } = properties;
    const dnsHostnames = enable_dns_hostnames ?? dnsSupport;
    const tenancy = instance_tenancy === "dedicated" ? instance_tenancy : undefined;
    if (dnsHostnames && dnsSupport === false) {
      const message = "enable_dns_hostnames needs enable_dns_support.";
      throw context.invalid("PropertyConflict", message, ["enable_dns_hostnames"]);
    }
    // One that asks for nothing but the defaults shares the stack's VPC, where a router can join it to others.
    if (!cidr && !tenancy && dnsHostnames !== false) {
      leaveOut(context, tags);
      return deployNet(context, properties);
    }
    const own = nameAndTags(context, properties.name || context.physicalName, tags, TAGS_PATH);
    return deployNet(
      context,
      properties,
      makeVpc(context, cidr, { dnsSupport, dnsHostnames, tenancy, tags: own }, ["cidr"]),
    );
  },
});
