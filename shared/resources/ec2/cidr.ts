import ipaddr from "ipaddr.js";

/** IPv4 addresses from `first` to `last`, as numbers. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

export const ANYWHERE = "0.0.0.0/0";
export const PRIVATE_RANGES = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"] as const;

export function isIpv4(addressOrCidr: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(addressOrCidr.split("/")[0] ?? "");
}

export function toNumber(address: string): number {
  return ipaddr.IPv4.parse(address).octets.reduce((sum, octet) => sum * 256 + octet, 0);
}

export function toAddress(value: number): string {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join(".");
}

/** A bare address is a /32. */
export function prefixOf(cidr: string): number {
  return Number(cidr.split("/")[1] ?? 32);
}

/** The block of this length around an address or block. By default, the block itself with its host bits cleared. */
export function blockAround(cidr: string, prefix = prefixOf(cidr)): string {
  return `${ipaddr.IPv4.networkAddressFromCIDR(`${cidr.split("/")[0]}/${prefix}`)}/${prefix}`;
}

export function rangeOf(cidr: string): Range {
  const size = 2 ** (32 - prefixOf(cidr));
  const first = Math.floor(toNumber(cidr.split("/")[0] ?? "") / size) * size;
  return { first, last: first + size - 1 };
}

/** EC2 keeps the first four addresses of a subnet, and the last. */
export function usableRange(cidr: string): Range {
  const { first, last } = rangeOf(cidr);
  return { first: first + 4, last: last - 1 };
}

/** Where the VPC's router answers. */
export function routerAddress(cidr: string): string {
  return toAddress(rangeOf(cidr).first + 1);
}

export function contains(outer: string, inner: string): boolean {
  const [a, b] = [rangeOf(outer), rangeOf(inner)];
  return a.first <= b.first && b.last <= a.last;
}

export function overlaps(a: string, b: string): boolean {
  return contains(a, b) || contains(b, a);
}

export function isPrivate(cidr: string): boolean {
  return PRIVATE_RANGES.some((range) => contains(range, cidr));
}
