import type { Account } from "../account.ts";
import { action, flag, integer, text } from "../action.ts";
import { refuse } from "../aws-error.ts";
import type { Attachment, InterfaceRow } from "../rows.ts";
import { newId } from "../table.ts";
import { requireState } from "./instance-states.ts";
import { instanceType } from "./instance-types.ts";
import { checkIpLimit } from "./network-interfaces.ts";

export function attach(account: Account, nic: InterfaceRow, to: Omit<Attachment, "id">): string {
  const instance = account.instances.get(to.instanceId);
  if (nic.attachment) refuse("InvalidNetworkInterface.InUse", `Interface: [${nic.id}] in use.`);
  if (account.subnets.get(nic.subnetId).zone !== instance.zone) {
    refuse(
      "InvalidParameterCombination",
      "You may not attach a network interface to an instance if they are not in the same availability zone",
    );
  }
  if (account.interfaces.under(instance.id).some((other) => other.attachment?.index === to.index)) {
    refuse(
      "InvalidParameterValue",
      `Instance '${instance.id}' already has an interface attached at device index '${to.index}'.`,
    );
  }
  const attachment = { ...to, id: newId("eni-attach") };
  account.interfaces.update(nic.id, { attachment });
  checkInterfaceLimits(account, instance.id);
  return attachment.id;
}

export function checkInterfaceLimits(account: Account, instanceId: string): void {
  const type = instanceType(account.instances.get(instanceId).type);
  const nics = account.interfaces.under(instanceId);
  if (nics.length > type.interfaces)
    refuse("AttachmentLimitExceeded", `Interface count ${nics.length} exceeds the limit for ${type.name}`);
  for (const nic of nics) checkIpLimit(account, nic);
}

export const attachmentActions = {
  AttachNetworkInterface: action(
    { NetworkInterfaceId: text, InstanceId: text, DeviceIndex: integer.min(0) },
    (account, input) => {
      const nic = account.interfaces.get(input.NetworkInterfaceId);
      requireState(account.instances.get(input.InstanceId), "running", "stopped");
      return {
        AttachmentId: attach(account, nic, {
          instanceId: input.InstanceId,
          index: input.DeviceIndex,
          deleteOnTermination: false,
        }),
      };
    },
  ),

  DetachNetworkInterface: action({ AttachmentId: text, Force: flag.optional() }, (account, { AttachmentId: id }) => {
    const [nic] = account.interfaces.under(id);
    if (nic?.attachment?.id !== id) refuse("InvalidAttachmentID.NotFound", `The attachment ID '${id}' does not exist`);
    if (nic.attachment.index === 0)
      refuse("OperationNotPermitted", "The network interface at device index 0 cannot be detached.");
    account.interfaces.update(nic.id, { attachment: undefined });
    return {};
  }),
};
