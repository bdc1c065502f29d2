import { done, type Facts, type PartKind, type Step, waiting } from "../../part.ts";
import { doneUnlessHeld, holdersOfVpc } from "./holders.ts";
import { inspect, present } from "./steps.ts";
import { convergeTags, findByToken, type Tagged, tagDrift, tagsAtCreation } from "./tags.ts";

export interface VpcSpec extends Tagged {
  readonly cidr: string;
}

export interface VpcFacts extends Facts {
  readonly defaultGroupId: string;
}

export const vpcPart: PartKind<VpcSpec, VpcFacts> = {
  name: "ec2.vpc",
  label: "VPC",
  canUpdate: (from, to) => from.cidr === to.cidr,
  assume: (_spec, later) => ({ id: later("id"), defaultGroupId: later("defaultGroupId") }),

  async create(step) {
    const { Vpc } = await step.cloud.ec2("CreateVpc", {
      CidrBlock: step.spec.cidr,
      TagSpecifications: tagsAtCreation(step, "vpc"),
    });
    return present(Vpc?.VpcId, "the VPC's id");
  },
  find: findByToken("vpc"),
  converge: (step, id) =>
    inspect(step, "vpc", id, async (vpc) => {
      if (vpc.State !== "available") return waiting("the VPC is not available yet");
      const [group] = await step.cloud.list("securityGroup", { "vpc-id": id, "group-name": "default" });
      if (!group?.GroupId) return waiting("the VPC has no default security group yet");
      if (!(await hasHostnames(step, id)))
        await step.cloud.ec2("ModifyVpcAttribute", { VpcId: id, EnableDnsHostnames: { Value: true } });
      await convergeTags(step, id, vpc.Tags);
      return done({ id, defaultGroupId: group.GroupId });
    }),
  delete: ({ cloud }, id) => doneUnlessHeld(cloud.ec2("DeleteVpc", { VpcId: id }), () => holdersOfVpc(cloud, id)),
  observe: (step, id) =>
    inspect(step, "vpc", id, async (vpc) =>
      done([...((await hasHostnames(step, id)) ? [] : ["DNS hostnames were turned off"]), ...tagDrift(step, vpc.Tags)]),
    ),
};

async function hasHostnames({ cloud }: Step<VpcSpec>, VpcId: string): Promise<boolean> {
  const { EnableDnsHostnames } = await cloud.ec2("DescribeVpcAttribute", { VpcId, Attribute: "enableDnsHostnames" });
  return EnableDnsHostnames?.Value === true;
}
