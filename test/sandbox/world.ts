import * as sdk from "@aws-sdk/client-ec2";
import { Sandbox, type SandboxOptions } from "../../local/sandbox/sandbox.ts";

export const noNetwork = {
  region: "us-east-1",
  requestHandler: { handle: () => Promise.reject(new Error("The client tried to send a request")) },
};

/** A sandbox behind a real client, with shortcuts for what most tests need to exist. */
export function world(options: SandboxOptions = {}) {
  const clock = { now: 1_000_000 };
  const sandbox = new Sandbox({ now: () => clock.now, ...options });
  const client = sandbox.attach(new sdk.EC2Client(noNetwork));
  const ec2 = (action: string, input: object = {}) => client.send(new (Reflect.get(sdk, `${action}Command`))(input));
  const image = (architecture = "x86_64") =>
    sandbox.call("DescribeImages", { Filters: [filter("architecture", architecture)] }).Images[0].ImageId;

  const vpc = async (CidrBlock = "10.0.0.0/16") => (await ec2("CreateVpc", { CidrBlock })).Vpc.VpcId;
  const subnet = async (VpcId, CidrBlock = "10.0.0.0/24", AvailabilityZone = "us-east-1a") =>
    (await ec2("CreateSubnet", { VpcId, CidrBlock, AvailabilityZone })).Subnet.SubnetId;
  const nic = async (SubnetId, more = {}) =>
    (await ec2("CreateNetworkInterface", { SubnetId, ...more })).NetworkInterface.NetworkInterfaceId;
  const group = async (VpcId, GroupName = "web") =>
    (await ec2("CreateSecurityGroup", { VpcId, GroupName, Description: "test" })).GroupId;
  const gateway = async (VpcId) => {
    const { InternetGatewayId } = (await ec2("CreateInternetGateway")).InternetGateway;
    await ec2("AttachInternetGateway", { InternetGatewayId, VpcId });
    return InternetGatewayId;
  };
  const launch = async (nics: string[] = [], more = {}) => {
    const NetworkInterfaces = nics.map((NetworkInterfaceId, DeviceIndex) => ({ NetworkInterfaceId, DeviceIndex }));
    const input = { ImageId: image(), InstanceType: "t3.micro", MinCount: 1, MaxCount: 1, NetworkInterfaces, ...more };
    return (await ec2("RunInstances", input)).Instances[0].InstanceId;
  };
  const instance = async (id) => (await ec2("DescribeInstances", { InstanceIds: [id] })).Reservations[0].Instances[0];
  return { sandbox, client, clock, ec2, image, vpc, subnet, nic, group, gateway, launch, instance };
}

export const filter = (Name: string, ...Values: string[]) => ({ Name, Values });

export const outcome = (call: Promise<unknown>) =>
  call.then(
    () => "accepted",
    (error) => error.name,
  );
