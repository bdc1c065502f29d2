import type { IpPermission, SecurityGroup } from "@aws-sdk/client-ec2";
import { ANYWHERE } from "./cidr.ts";

/** One rule of a security group, in the form in which EC2 reports it. */
export interface Rule {
  readonly direction: "ingress" | "egress";
  /** tcp, udp, icmp, a protocol's number, or -1 for all. */
  readonly protocol: string;
  /** The first and last port, or ICMP's type and code. Other protocols have neither. */
  readonly from: number | undefined;
  readonly to: number | undefined;
  readonly peerKind: "cidr" | "ipv6" | "group" | "prefix-list";
  readonly peer: string;
}

export const ALL_PROTOCOLS = "-1";
const EVERY_PORT = -1;
export const WITH_PORTS = new Set(["tcp", "udp", "icmp", "icmpv6", "58"]);

export function allowAll(direction: Rule["direction"]): Rule {
  return { direction, protocol: ALL_PROTOCOLS, from: undefined, to: undefined, peerKind: "cidr", peer: ANYWHERE };
}

/** For messages, and as a rule's identity. */
export function describeRule({ direction, protocol, from, to, peer }: Rule): string {
  const traffic = protocol === ALL_PROTOCOLS ? "all" : from === undefined ? protocol : `${protocol} ${from}-${to}`;
  return `${traffic} ${direction === "ingress" ? "from" : "to"} ${peer}`;
}

export function distinctRules(rules: readonly Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [describeRule(rule), rule])).values()];
}

export function rulesOf(group: SecurityGroup): Rule[] {
  return [
    ...(group.IpPermissions ?? []).flatMap((permission) => fromPermission("ingress", permission)),
    ...(group.IpPermissionsEgress ?? []).flatMap((permission) => fromPermission("egress", permission)),
  ];
}

export function toPermission({ protocol, from, to, peerKind, peer }: Rule, Description?: string): IpPermission {
  const described = Description === undefined ? {} : { Description };
  const peers: Record<Rule["peerKind"], IpPermission> = {
    cidr: { IpRanges: [{ CidrIp: peer, ...described }] },
    ipv6: { Ipv6Ranges: [{ CidrIpv6: peer, ...described }] },
    group: { UserIdGroupPairs: [{ GroupId: peer, ...described }] },
    "prefix-list": { PrefixListIds: [{ PrefixListId: peer, ...described }] },
  };
  const ports = protocol !== ALL_PROTOCOLS && { FromPort: from ?? EVERY_PORT, ToPort: to ?? EVERY_PORT };
  return { IpProtocol: protocol, ...ports, ...peers[peerKind] };
}

function fromPermission(direction: Rule["direction"], permission: IpPermission): Rule[] {
  const { IpProtocol: protocol = ALL_PROTOCOLS, FromPort, ToPort } = permission;
  const [from, to] = WITH_PORTS.has(protocol) ? [FromPort, ToPort] : [];
  const naming = (peerKind: Rule["peerKind"], peer = ""): Rule => ({ direction, protocol, from, to, peerKind, peer });
  return [
    ...(permission.IpRanges ?? []).map((one) => naming("cidr", one.CidrIp)),
    ...(permission.Ipv6Ranges ?? []).map((one) => naming("ipv6", one.CidrIpv6)),
    ...(permission.UserIdGroupPairs ?? []).map((one) => naming("group", one.GroupId)),
    ...(permission.PrefixListIds ?? []).map((one) => naming("prefix-list", one.PrefixListId)),
  ];
}
