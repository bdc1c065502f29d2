import { anything, boolean, integer, list, type PropertiesOf, record, string } from "../../schema.ts";
import { NEW_INTERFACE } from "./interfaces.ts";
import { TAGGED_CALL } from "./tags.ts";
import { STORAGE } from "./volumes.ts";

const count = integer("How many to launch.", { default: 1, unsupported: "Give the node more instances instead." });
const onOff = string("Whether it is on.", { allowed: ["enabled", "disabled"] });

/** These go to EC2 as they are. */
export const LAUNCH_OPTIONS = {
  IamInstanceProfile: record("Its role.", { Arn: string("By ARN."), Name: string("By name.") }),
  MetadataOptions: record("Its metadata service.", {
    HttpTokens: string("Whether a token is needed.", { allowed: ["optional", "required"] }),
    HttpEndpoint: onOff,
    HttpPutResponseHopLimit: integer("How far a token travels.", { min: 1, max: 64 }),
    InstanceMetadataTags: onOff,
  }),
  EbsOptimized: boolean("Whether its disks have bandwidth of their own."),
  Monitoring: record("Detailed monitoring.", { Enabled: boolean("Whether it is on.", { required: true }) }),
  CreditSpecification: record("For burstable types.", {
    CpuCredits: string("Whether it may borrow.", { required: true, allowed: ["standard", "unlimited"] }),
  }),
  InstanceInitiatedShutdownBehavior: string("What a shutdown does.", { allowed: ["stop", "terminate"] }),
};

export const LAUNCH = {
  ...TAGGED_CALL,
  ...LAUNCH_OPTIONS,
  MinCount: count,
  MaxCount: count,
  ImageId: string("Its image."),
  InstanceType: string("Its type.", { default: "m1.small" }),
  KeyName: string("Its key pair."),
  UserData: anything("Text, or data that is written as JSON."),
  SubnetId: NEW_INTERFACE.SubnetId,
  PrivateIpAddress: NEW_INTERFACE.PrivateIpAddress,
  SecurityGroupIds: NEW_INTERFACE.Groups,
  Placement: record("Where it runs.", { AvailabilityZone: string("A zone."), GroupName: string("A placement group.") }),
  LaunchTemplate: anything("A launch template.", { unsupported: "Give its settings in resource_config." }),
  DisableApiTermination: boolean("Whether it is protected.", {
    default: false,
    unsupported: "The stack could not be deleted.",
  }),
  NetworkInterfaces: list(
    "Its interfaces.",
    record("One that exists, or a new one.", {
      ...NEW_INTERFACE,
      NetworkInterfaceId: string("One that exists."),
      DeviceIndex: integer("Its place.", { min: 0 }),
      AssociatePublicIpAddress: boolean("Whether it gets a public address. By default, its subnet says."),
      DeleteOnTermination: boolean("Whether it goes with the instance.", {
        default: true,
        approximated: "An interface goes with the node that made it.",
      }),
    }),
  ),
  BlockDeviceMappings: list(
    "Its disks.",
    record("One.", {
      DeviceName: string("Where it is attached.", { required: true }),
      Ebs: record(
        "Its volume.",
        {
          ...STORAGE,
          VolumeSize: integer("In GiB.", { min: 1 }),
          Throughput: integer("In MiB a second.", { min: 1 }),
          DeleteOnTermination: boolean("Whether it goes with the instance.", { default: true }),
        },
        { required: true },
      ),
    }),
  ),
};

export type Launch = PropertiesOf<typeof LAUNCH>;
