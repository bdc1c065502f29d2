import type { Account } from "../account.ts";
import type { AddressRow, InterfaceRow } from "../rows.ts";
import { formatIp, parseIp } from "./cidr.ts";

// Neither range is routed on the internet, so a simulated address never points at somebody's machine.
const DOCUMENTATION_START = parseIp("203.0.113.10");
const DOCUMENTATION_SIZE = 240;
const BENCHMARK_START = parseIp("198.18.0.1");

export function freePublicIp(account: Account): string {
  for (let index = account.addresses.size + account.instances.size; ; index++) {
    const ip = formatIp((index < DOCUMENTATION_SIZE ? DOCUMENTATION_START : BENCHMARK_START) + index);
    if (account.addresses.count(ip) + account.interfaces.count(ip) === 0) return ip;
  }
}

export function elasticIpOn(account: Account, nic: InterfaceRow, privateIp: string): AddressRow | undefined {
  return account.addresses.under(nic.id).find((address) => address.association?.privateIp === privateIp);
}

/**
 * Gives or takes an interface's automatic public address. It is held only by the first interface of a running
 * instance, gives way to an Elastic IP, and is never newly given to an instance with several interfaces.
 */
export function refreshAutomaticIp(account: Account, interfaceId: string): void {
  const nic = account.interfaces.get(interfaceId);
  const instance = nic.attachment?.index === 0 ? account.instances.get(nic.attachment.instanceId) : undefined;
  const isOff = !instance || instance.state === "stopped" || instance.state === "terminated";
  if (isOff || !nic.wantsPublicIp || elasticIpOn(account, nic, nic.primaryIp)) {
    if (nic.automaticIp) account.interfaces.update(nic.id, { automaticIp: undefined });
  } else if (!nic.automaticIp && account.interfaces.count(instance.id) === 1) {
    account.interfaces.update(nic.id, { automaticIp: freePublicIp(account) });
  }
}

export function disassociate(account: Account, address: AddressRow): void {
  if (!address.association) return;
  account.addresses.update(address.id, { association: undefined });
  refreshAutomaticIp(account, address.association.interfaceId);
}
