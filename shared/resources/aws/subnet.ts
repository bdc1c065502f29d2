import { toValueMap } from "../../template/value.ts";
import { adapt, propertiesFor } from "../adapt.ts";
import { findVpc } from "../ec2/named-vpcs.ts";
import { SUBNETS_OF_NETWORK } from "../ec2/topics.ts";
import { subnetZone } from "../ec2/zone.ts";
import { makeSubnet, subnet } from "../neutron/subnet.ts";
import { defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import { Tags, tagging, VpcId } from "./common.ts";

export const awsSubnet = defineResource({
  name: "AWS::EC2::Subnet",
  description: "A subnet. It has no way to the internet until it is associated with a route table.",
  properties: {
    VpcId,
    CidrBlock: string("Its block of addresses, from /16 to /28.", { required: true, format: "net_cidr" }),
    AvailabilityZone: string("Its zone. By default, the stack's."),
    Tags,
  },
  attributes: { AvailabilityZone: "The zone that it is in." },
  announces: [{ topic: SUBNETS_OF_NETWORK, property: "VpcId" }],

  async deploy(context, { VpcId, CidrBlock, AvailabilityZone, Tags }) {
    const network = await findVpc(context, VpcId, ["VpcId"]);
    const zone = await subnetZone(context, AvailabilityZone, ["AvailabilityZone"]);
    const made = await makeSubnet(
      adapt(context, { names: { cidr: "CidrBlock", network: "VpcId" }, tags: tagging(Tags) }),
      propertiesFor(subnet, { network: VpcId, cidr: CidrBlock }),
      { network, zone },
    );
    return { id: made.id, attributes: toValueMap({ AvailabilityZone: made.zone }) };
  },
});
