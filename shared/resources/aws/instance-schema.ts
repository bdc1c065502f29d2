import { anything, boolean, integer, list, map, number, type PropertiesOf, record, string } from "../schema.ts";
import { PAIR, Tags } from "./common.ts";

const FROM_IMAGE = "The image decides, so this has no effect.";
const GP3 = "The volume is gp3, at its baseline speed. For another kind, attach a volume resource.";

const BLOCK_DEVICE = record("A volume.", {
  DeviceName: string("Its device, such as /dev/sdf or vdb.", { required: true }),
  Ebs: record(
    "What it is made from.",
    {
      SnapshotId: string("A snapshot to fill it from."),
      VolumeSize: integer("Its size, in GiB."),
      DeleteOnTermination: boolean("Whether it goes with the instance.", { default: true }),
      VolumeType: string("Its kind.", { default: "gp3", approximated: GP3 }),
      Iops: number("Its speed.", { approximated: GP3 }),
    },
    { required: true },
  ),
  NoDevice: map("Leaves out a disk of the image.", { unsupported: "Use an image that does not have the disk." }),
  VirtualName: string("An instance store volume.", {
    approximated: "The instance type decides which instance store volumes there are, so this has no effect.",
  }),
});

export const INSTANCE_PROPERTIES = {
  ImageId: string("The image to boot: a name in the profile, an AMI's id, or a well-known distribution.", {
    required: true,
  }),
  InstanceType: string("Its size: a name in the profile, one of the m1 flavors, or an instance type.", {
    required: true,
    onChange: "update",
  }),
  KeyName: string("The EC2 key pair to log in with."),
  AvailabilityZone: string("Its zone. A name that is not EC2's, and not in the profile, means the stack's zone."),
  SubnetId: string("Its subnet. By default, one of the home VPC. A change rebuilds it.", { onChange: "update" }),
  PrivateIpAddress: string("Its address. By default, a free one.", { format: "ip_addr" }),
  SourceDestCheck: boolean("Whether it drops traffic that is not its own.", { default: true, onChange: "update" }),
  SecurityGroups: list("Its security groups. By default, the default group.", string("A group's id or name.")),
  SecurityGroupIds: list("More of its security groups.", string("A group's id or name.")),
  NetworkInterfaces: list(
    "Interfaces to use, in place of one of its own. A change to the first rebuilds it.",
    anything("An interface's id, or a map with NetworkInterfaceId and DeviceIndex."),
    { onChange: "update" },
  ),
  UserData: string("A script to run at the first boot. Its Metadata is saved beside it, for cfn-init."),
  Tags,
  Volumes: list(
    "Volumes to attach.",
    record("A volume.", {
      VolumeId: string("Its id.", { required: true }),
      Device: string("Its device, such as /dev/sdf or /dev/vdb.", { required: true }),
    }),
  ),
  BlockDeviceMappings: list("Volumes to make for it.", BLOCK_DEVICE),
  NovaSchedulerHints: list("Hints on where to run it, as for a server's scheduler_hints.", PAIR),
  Tenancy: string("Whether it runs on hardware of its own.", {
    default: "default",
    allowed: ["default", "dedicated"],
    unsupported: "Put the instance in a VPC whose InstanceTenancy is dedicated, and leave this out.",
  }),
  DisableApiTermination: string("Whether EC2 refuses to terminate it.", {
    approximated: "It has no effect. To keep the instance when its stack goes, use the deletion policy Retain.",
  }),
  Monitoring: boolean("Whether CloudWatch measures it every minute.", {
    default: false,
    approximated: "It has basic monitoring, every five minutes.",
  }),
  PlacementGroupName: string("A placement group.", {
    approximated: "It has no effect. Name a server group in NovaSchedulerHints, under the key group.",
  }),
  KernelId: string("A kernel to boot.", { approximated: FROM_IMAGE }),
  RamDiskId: string("A RAM disk to boot with.", { approximated: FROM_IMAGE }),
};

export type InstanceProperties = PropertiesOf<typeof INSTANCE_PROPERTIES>;
