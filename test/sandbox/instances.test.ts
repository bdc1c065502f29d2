import sshpk from "sshpk";
import { expect, test } from "vitest";
import { outcome, world } from "./world.ts";

test("boots, stops, resizes and terminates by the clock", async () => {
  const { ec2, clock, sandbox, launch, instance } = world({ behaviour: { bootMs: 30, stopMs: 20, terminateMs: 10 } });
  const InstanceId = await launch();
  const InstanceIds = [InstanceId];
  const stateAfter = async (ms) => {
    clock.now += ms;
    return (await instance(InstanceId)).State.Name;
  };
  const resize = () => outcome(ec2("ModifyInstanceAttribute", { InstanceId, InstanceType: { Value: "m5.large" } }));
  expect([await stateAfter(29), await stateAfter(1)]).toEqual(["pending", "running"]);
  expect(await resize()).toBe("IncorrectInstanceState");
  await ec2("StopInstances", { InstanceIds });
  expect([await stateAfter(0), await stateAfter(20), await resize()]).toEqual(["stopping", "stopped", "accepted"]);
  expect((await instance(InstanceId)).PublicIpAddress).toBeUndefined();
  await ec2("StartInstances", { InstanceIds });
  expect(await instance(InstanceId)).toMatchObject({
    InstanceType: "m5.large",
    PublicIpAddress: expect.stringMatching(/^203\.0\.113\./),
  });
  await ec2("TerminateInstances", { InstanceIds });
  expect(sandbox.leftovers()).toContain(InstanceId);
  expect([await stateAfter(0), await stateAfter(10)]).toEqual(["shutting-down", "terminated"]);
  expect(await outcome(ec2("StartInstances", { InstanceIds }))).toBe("IncorrectInstanceState");
  expect(sandbox.leftovers()).toEqual([]);
});

const tags = (...Tags) => ({ TagSpecifications: [{ ResourceType: "instance", Tags }] });
const disk = (DeviceName, Ebs) => ({ BlockDeviceMappings: [{ DeviceName, Ebs }] });

test.each([
  ["user data over 16 KB", { UserData: Buffer.alloc(16_385).toString("base64") }, "InvalidParameterValue"],
  ["user data that is not base64", { UserData: "#!/bin/sh" }, "InvalidParameterValue"],
  ["an x86 image on an Arm type", { InstanceType: "t4g.micro" }, "InvalidParameterValue"],
  ["an unknown image", { ImageId: "ami-00000000" }, "InvalidAMIID.NotFound"],
  ["an unknown key", { KeyName: "none" }, "InvalidKeyPair.NotFound"],
  ["a reserved tag", tags({ Key: "aws:x" }), "InvalidParameterValue"],
  ["a long tag", tags({ Key: "x", Value: "x".repeat(257) }), "InvalidParameterValue"],
  ["51 tags", tags(...Array.from({ length: 51 }, (_, n) => ({ Key: `${n}` }))), "TagLimitExceeded"],
  ["a root disk smaller than the image", disk("/dev/sda1", { VolumeSize: 1 }), "InvalidBlockDeviceMapping"],
  ["a virtio device name", disk("/dev/vdb", { VolumeSize: 1 }), "InvalidBlockDeviceMapping"],
])("refuses %s, and makes nothing", async (_name, input, code) => {
  const { launch, sandbox } = world();
  expect(await outcome(launch([], input))).toBe(code);
  expect(sandbox.leftovers()).toEqual([]);
});

test("takes free interfaces of one zone, as many as its type allows", async () => {
  const { ec2, vpc, subnet, nic, launch } = world();
  const VpcId = await vpc();
  const near = await subnet(VpcId);
  const [a, b, c] = [await nic(near), await nic(near), await nic(near)];
  const far = await nic(await subnet(VpcId, "10.0.1.0/24", "us-east-1b"));
  expect(await outcome(launch([a, b, c]))).toBe("AttachmentLimitExceeded");
  expect(await outcome(launch([a, far]))).toBe("InvalidParameterCombination");
  expect(await outcome(launch([a], { Placement: { AvailabilityZone: "us-east-1b" } }))).toBe("InvalidParameterValue");
  const InstanceId = await launch([a]);
  const { AttachmentId } = await ec2("AttachNetworkInterface", { InstanceId, NetworkInterfaceId: b, DeviceIndex: 1 });
  expect(await outcome(launch([b]))).toBe("InvalidNetworkInterface.InUse");
  await ec2("DetachNetworkInterface", { AttachmentId });
  await launch([b]);
});

test("an automatic public address gives way to an Elastic IP, and needs a sole interface", async () => {
  const { ec2, vpc, subnet, nic, gateway, launch, instance } = world();
  const VpcId = await vpc();
  const SubnetId = await subnet(VpcId);
  await gateway(VpcId);
  const [NetworkInterfaceId, other] = [await nic(SubnetId), await nic(SubnetId)];
  for (const id of [NetworkInterfaceId, other]) {
    await ec2("ModifyNetworkInterfaceAttribute", { NetworkInterfaceId: id, AssociatePublicIpAddress: true });
  }
  const id = await launch([NetworkInterfaceId]);
  expect((await instance(id)).NetworkInterfaces[0].Association.IpOwnerId).toBe("amazon");
  const { AllocationId, PublicIp } = await ec2("AllocateAddress");
  await ec2("AssociateAddress", { AllocationId, NetworkInterfaceId });
  expect((await instance(id)).PublicIpAddress).toBe(PublicIp);
  expect((await instance(id)).PublicDnsName).toBe("");
  await ec2("ModifyVpcAttribute", { VpcId, EnableDnsHostnames: { Value: true } });
  expect((await instance(id)).PublicDnsName).toBe(`ec2-${PublicIp.replaceAll(".", "-")}.compute-1.amazonaws.com`);
  expect((await instance(await launch([other, await nic(SubnetId)]))).PublicIpAddress).toBeUndefined();
});

test("keeps user data, and the disks that are marked to outlive it", async () => {
  const { ec2, launch, sandbox } = world();
  const UserData = Buffer.alloc(16_384, "x").toString("base64");
  const InstanceId = await launch([], { UserData, ...disk("/dev/sdf", { VolumeSize: 3, DeleteOnTermination: false }) });
  expect((await ec2("DescribeInstanceAttribute", { InstanceId, Attribute: "userData" })).UserData.Value).toBe(UserData);
  const { Volumes } = await ec2("DescribeVolumes");
  expect(Volumes.map((volume) => volume.Size)).toEqual([8, 3]);
  await ec2("TerminateInstances", { InstanceIds: [InstanceId] });
  expect(sandbox.leftovers()).toEqual([Volumes[1].VolumeId]);
});

test.each(["rsa", "ed25519"])("makes and imports %s keys", async (KeyType) => {
  const { ec2 } = world();
  const { KeyMaterial } = await ec2("CreateKeyPair", { KeyName: "made", KeyType });
  const PublicKeyMaterial = sshpk.parsePrivateKey(KeyMaterial).toPublic().toBuffer("ssh");
  expect(await outcome(ec2("ImportKeyPair", { KeyName: "made", PublicKeyMaterial }))).toBe("InvalidKeyPair.Duplicate");
  await ec2("ImportKeyPair", { KeyName: "imported", PublicKeyMaterial });
  await ec2("DeleteKeyPair", { KeyName: "made" });
  expect((await ec2("DescribeKeyPairs")).KeyPairs).toMatchObject([{ KeyName: "imported", KeyType }]);
});

test("refuses to import other keys", async () => {
  const { ec2 } = world();
  for (const PublicKeyMaterial of [sshpk.generatePrivateKey("ecdsa").toPublic().toBuffer("ssh"), Buffer.from("text")]) {
    expect(await outcome(ec2("ImportKeyPair", { KeyName: "key", PublicKeyMaterial }))).toBe("InvalidKey.Format");
  }
});
