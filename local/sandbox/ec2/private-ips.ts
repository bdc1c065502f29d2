import type { Account } from "../account.ts";
import { refuse } from "../aws-error.ts";
import type { SubnetRow } from "../rows.ts";
import { formatIp, parseBlock, parseIp } from "./cidr.ts";

/** AWS keeps a subnet's first four addresses and its last. */
function usableRange(subnet: SubnetRow): { first: number; size: number } {
  const { first, last } = parseBlock(subnet.cidr);
  return { first: first + 4, size: last - first - 4 };
}

function isTaken(account: Account, subnet: SubnetRow, ip: string): boolean {
  return account.interfaces.count(`${subnet.id} ${ip}`) > 0;
}

export function freeIpCount(account: Account, subnet: SubnetRow): number {
  return account.interfaces
    .under(subnet.id)
    .reduce((free, nic) => free - 1 - nic.secondaryIps.length, usableRange(subnet).size);
}

/** Checks the addresses that a caller names, and adds `extra` free ones after them. */
export function claimIps(account: Account, subnet: SubnetRow, named: readonly string[], extra: number): string[] {
  const { first, size } = usableRange(subnet);
  const claimed = new Set<string>();
  for (const ip of named) {
    const offset = parseIp(ip) - first;
    if (offset < -4 || offset > size)
      refuse("InvalidParameterValue", `Address ${ip} does not fall within the subnet's address range`);
    if (offset < 0 || offset === size)
      refuse("InvalidParameterValue", `Address ${ip} is in subnet's reserved address range`);
    if (claimed.has(ip) || isTaken(account, subnet, ip))
      refuse("InvalidIPAddress.InUse", `The specified address ${ip} is already in use.`);
    claimed.add(ip);
  }
  const start = account.interfaces.count(subnet.id);
  for (let step = 0; claimed.size < named.length + extra; step++) {
    if (step === size)
      refuse("InsufficientFreeAddressesInSubnet", `There are not enough free addresses in subnet '${subnet.id}'.`);
    const ip = formatIp(first + ((start + step) % size));
    if (!isTaken(account, subnet, ip)) claimed.add(ip);
  }
  return [...claimed];
}
