import ipaddr from "ipaddr.js";
import { invalidValue, refuse } from "../aws-error.ts";

/** A range of IPv4 addresses, as numbers. */
export interface Block {
  /** With the host bits cleared, as EC2 stores it. */
  readonly cidr: string;
  readonly prefix: number;
  readonly first: number;
  readonly last: number;
}

export function parseIp(ip: string, parameter = "privateIpAddress"): number {
  if (!ipaddr.IPv4.isValidFourPartDecimal(ip)) invalidValue(parameter, ip, "This is not a valid IPv4 address.");
  return Buffer.from(ipaddr.IPv4.parse(ip).octets).readUInt32BE();
}

export function formatIp(ip: number): string {
  return [24, 16, 8, 0].map((shift) => (ip >>> shift) & 255).join(".");
}

export function parseBlock(cidr: string, parameter = "cidrBlock"): Block {
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr)) invalidValue(parameter, cidr, "This is not a valid CIDR block.");
  const [address, prefix] = ipaddr.IPv4.parseCIDR(cidr);
  const size = 2 ** (32 - prefix);
  const first = Math.floor(parseIp(address.toString()) / size) * size;
  return { cidr: `${formatIp(first)}/${prefix}`, prefix, first, last: first + size - 1 };
}

const UNUSABLE = ["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"].map((cidr) => parseBlock(cidr));

/** A block that a VPC or a subnet may have. */
export function parseNetworkBlock(cidr: string, rangeError: string): Block {
  const block = parseBlock(cidr);
  const usable = block.prefix >= 16 && block.prefix <= 28 && !UNUSABLE.some((range) => overlaps(range, block));
  return usable ? block : refuse(rangeError, `The CIDR '${cidr}' is invalid.`);
}

export function overlaps(a: Block, b: Block): boolean {
  return a.first <= b.last && b.first <= a.last;
}

export function contains(outer: Block, inner: Block): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}
