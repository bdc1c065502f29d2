import type { NetworkInterface, NetworkInterfaceAssociation } from "@aws-sdk/client-ec2";
import { ACCOUNT_ID, type Account } from "../account.ts";
import type { InterfaceRow } from "../rows.ts";
import { elasticIpOn } from "./public-ips.ts";

function associationOf(
  account: Account,
  nic: InterfaceRow,
  privateIp: string,
): NetworkInterfaceAssociation | undefined {
  const address = elasticIpOn(account, nic, privateIp);
  if (address) {
    return {
      PublicIp: address.publicIp,
      IpOwnerId: ACCOUNT_ID,
      AllocationId: address.id,
      AssociationId: address.association?.id,
    };
  }
  return privateIp === nic.primaryIp && nic.automaticIp
    ? { PublicIp: nic.automaticIp, IpOwnerId: "amazon" }
    : undefined;
}

/** What an interface's own description and its instance's have in common. */
export function interfaceView(account: Account, nic: InterfaceRow): NetworkInterface {
  const { attachment } = nic;
  return {
    NetworkInterfaceId: nic.id,
    VpcId: nic.vpcId,
    SubnetId: nic.subnetId,
    OwnerId: ACCOUNT_ID,
    InterfaceType: "interface",
    Description: nic.description,
    MacAddress: nic.mac,
    Status: attachment ? "in-use" : "available",
    SourceDestCheck: nic.sourceDestCheck,
    Groups: nic.groupIds.map((id) => ({ GroupId: id, GroupName: account.groups.get(id).name })),
    PrivateIpAddress: nic.primaryIp,
    PrivateIpAddresses: [nic.primaryIp, ...nic.secondaryIps].map((ip) => ({
      PrivateIpAddress: ip,
      Primary: ip === nic.primaryIp,
      Association: associationOf(account, nic, ip),
    })),
    Association: associationOf(account, nic, nic.primaryIp),
    Attachment: attachment && {
      AttachmentId: attachment.id,
      InstanceId: attachment.instanceId,
      DeviceIndex: attachment.index,
      DeleteOnTermination: attachment.deleteOnTermination,
      Status: "attached",
    },
  };
}
