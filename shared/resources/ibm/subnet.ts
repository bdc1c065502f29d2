import { findVpc } from "../ec2/named-vpcs.ts";
import { subnetZone } from "../ec2/zone.ts";
import { deploySubnet, subnet } from "../neutron/subnet.ts";
import { boolean, string } from "../schema.ts";
import { extend, tagging } from "./extend.ts";

export const ibmSubnet = extend(subnet, {
  name: "IBM::EC2::Subnet",
  description: "OS::Neutron::Subnet, in a zone of its choice. Its network may be the id of a VPC that exists.",
  extras: {
    availability_zone: string("Its zone. By default, the stack's."),
    auto_assign_public_ip: boolean(
      "If true, its servers can be reached at automatic public addresses. If false, they get none, even to go out by.",
      { onChange: "update" },
    ),
  },

  async deploy(context, properties, tags) {
    return deploySubnet(tagging(context, tags), properties, {
      network: await findVpc(context, properties.network, ["network"]),
      zone: await subnetZone(context, properties.availability_zone, ["availability_zone"]),
      assignsPublicIps: properties.auto_assign_public_ip,
    });
  },
});
