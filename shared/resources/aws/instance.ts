import { isUnknown, NotYetKnown } from "../../template/unknown.ts";
import { isMap, type Plain, toValueMap, type Value, type ValueMap } from "../../template/value.ts";
import { adapt, propertiesFor } from "../adapt.ts";
import type { Context } from "../context.ts";
import { deployServer, describeServer, server } from "../nova/server.ts";
import { convertTo } from "../parse-properties.ts";
import { defineResource } from "../resource-type.ts";
import { entriesOf } from "./common.ts";
import { INSTANCE_PROPERTIES, type InstanceProperties } from "./instance-schema.ts";

const NAMES = {
  image: "ImageId",
  flavor: "InstanceType",
  key_name: "KeyName",
  availability_zone: "AvailabilityZone",
  security_groups: "SecurityGroups",
  user_data: "UserData",
  metadata: "Tags",
  scheduler_hints: "NovaSchedulerHints",
};

const MESSAGES = { UserDataNotRun: "UserData is saved on the instance, but run only if it begins with #!." };

export const awsInstance = defineResource({
  name: "AWS::EC2::Instance",
  description: "An EC2 instance. It can be reached from the internet only at an AWS::EC2::EIP.",
  properties: INSTANCE_PROPERTIES,
  attributes: {
    AvailabilityZone: "The zone that it is in.",
    PrivateIp: "Its private address.",
    PrivateDnsName: "The same as PrivateIp, as in Heat.",
    PublicIp: "Its Elastic IP or, as in Heat, its private address if it has none.",
    PublicDnsName: "The same as PublicIp, as in Heat.",
  },
  canSnapshot: true,
  describeExternal: async (context, id) => attributesOf(await describeServer(context, id)),

  async deploy(context, properties) {
    const { NetworkInterfaces, Volumes, BlockDeviceMappings, NovaSchedulerHints } = properties;
    const tags = new Map(entriesOf(properties.Tags));
    const name = tags.get("Name");
    tags.delete("Name");
    const asServer = propertiesFor(server, {
      name,
      image: properties.ImageId,
      flavor: properties.InstanceType,
      key_name: properties.KeyName,
      availability_zone: properties.AvailabilityZone,
      security_groups: [...properties.SecurityGroups, ...properties.SecurityGroupIds],
      user_data: properties.UserData,
      metadata: tags,
      scheduler_hints: NovaSchedulerHints.length > 0 ? new Map(entriesOf(NovaSchedulerHints)) : undefined,
      networks: networksOf(context, properties),
      block_device_mapping: disksOf(properties),
    });
    const names = {
      ...NAMES,
      networks: NetworkInterfaces.length > 0 ? "NetworkInterfaces" : "SubnetId",
      block_device_mapping: Volumes.length > BlockDeviceMappings.length ? "Volumes" : "BlockDeviceMappings",
    };
    const { id, attributes } = await deployServer(adapt(context, { names, messages: MESSAGES }), asServer, {
      forwards: !properties.SourceDestCheck,
    });
    return { id, attributes: attributesOf(attributes) };
  },
});

function networksOf(context: Context, properties: InstanceProperties): Plain {
  const { NetworkInterfaces, SubnetId, PrivateIpAddress, SourceDestCheck } = properties;
  if (NetworkInterfaces.length === 0) {
    if (SubnetId) return [{ subnet: SubnetId, fixed_ip: PrivateIpAddress }];
    if (!PrivateIpAddress) return [];
    throw context.invalid("MissingProperty", "PrivateIpAddress needs SubnetId.", ["PrivateIpAddress"]);
  }
  if (properties.SecurityGroups.length + properties.SecurityGroupIds.length > 0) {
    const message = "Security groups cannot be given with NetworkInterfaces. Set GroupSet on each interface.";
    throw context.invalid("PropertyConflict", message, ["NetworkInterfaces"]);
  }
  for (const [name, isSet] of Object.entries({ SubnetId, PrivateIpAddress, SourceDestCheck: !SourceDestCheck })) {
    if (isSet)
      context.warn("SetOnInterface", `${name} has no effect with NetworkInterfaces. Set it on each interface.`, [name]);
  }
  return NetworkInterfaces.map((entry, index) => readInterface(context, entry, index))
    .sort((a, b) => a.position - b.position)
    .map(({ port }) => ({ port }));
}

function readInterface(context: Context, entry: Value, index: number): { port: string; position: number } {
  if (typeof entry === "string") return { port: entry, position: index };
  const { NetworkInterfaceId: port, DeviceIndex = null, ...others } = isMap(entry) ? Object.fromEntries(entry) : {};
  if (isUnknown(DeviceIndex)) throw new NotYetKnown();
  const path = ["NetworkInterfaces", index];
  const position = convertTo("integer", DeviceIndex);
  if (typeof port !== "string" || !port || position === undefined) {
    const message = "An entry of NetworkInterfaces must be an id, or a map with NetworkInterfaceId and DeviceIndex.";
    throw context.invalid("InvalidProperty", message, path);
  }
  for (const key of Object.keys(others))
    context.warn("SetOnInterface", `${key} has no effect here, as in Heat.`, [...path, key]);
  return { port, position: Number(position) };
}

function disksOf({ Volumes, BlockDeviceMappings }: InstanceProperties): Plain {
  return [
    ...Volumes.map(({ Device, VolumeId }) => ({ device_name: Device, volume_id: VolumeId })),
    ...BlockDeviceMappings.map(({ DeviceName, Ebs }) => ({
      device_name: DeviceName,
      snapshot_id: Ebs.SnapshotId,
      volume_size: Ebs.VolumeSize,
      delete_on_termination: Ebs.DeleteOnTermination,
    })),
  ];
}

function attributesOf(ofServer: ValueMap | undefined): ValueMap {
  const privateIp = ofServer?.get("private_ip_address");
  const publicIp = ofServer?.get("public_ip_address") || privateIp;
  return toValueMap({
    AvailabilityZone: ofServer?.get("availability_zone"),
    PrivateIp: privateIp,
    PrivateDnsName: privateIp,
    PublicIp: publicIp,
    PublicDnsName: publicIp,
  });
}
