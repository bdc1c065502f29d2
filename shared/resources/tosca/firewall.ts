import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { ANYWHERE } from "../ec2/cidr.ts";
import type { Carried } from "../ec2/group-copies.ts";
import { labels } from "../ec2/labels.ts";
import { securityGroupPart } from "../ec2/parts/security-group.ts";
import { rulesPart } from "../ec2/parts/security-group-rules.ts";
import { allowAll, distinctRules, type Rule } from "../ec2/rule.ts";
import type { Vpc } from "../ec2/topics.ts";
import type { NodeProperties } from "./node-schema.ts";

const SHARED = { shared: true } as const;
const HIGHEST_PORT = 65_535;
const USUAL_PORTS: ReadonlyMap<string, number> = new Map(Object.entries({ ssh: 22, http: 80, https: 443 }));

/** The group in which a topology's machines reach each other, and go out. */
export function topologyGroup(context: Context, vpc: Vpc): Carried {
  const slot = `topology ${JSON.stringify(context.path.slice(0, -1))} in ${vpc.key}`;
  const spec = { vpcId: vpc.id, name: "topology", description: "The machines of one topology", tags: [] };
  const groupId = context.ensure(securityGroupPart, slot, spec, SHARED).id;
  const rules: Rule[] = [{ ...allowAll("ingress"), peerKind: "group", peer: groupId }, allowAll("egress")];
  return { groupId, rulesId: context.ensure(rulesPart, slot, { groupId, rules }, SHARED).id };
}

/** A group for public endpoints. It admits nothing until `admit` is called for it. */
export function endpointGroup(context: Context, vpc: Vpc): string {
  const tags = labels({ Name: context.physicalName });
  const spec = { vpcId: vpc.id, name: "endpoints", description: "Public endpoints", tags };
  return context.ensure(securityGroupPart, "endpoints", spec).id;
}

export function admit(context: Context, groupId: string, rules: readonly Rule[]): void {
  context.ensure(rulesPart, `endpoints in ${groupId}`, { groupId, rules }, SHARED);
}

/** What the internet may send to a Compute node. */
export function publicRules(context: Context, endpoints: NodeProperties["endpoints"]): Rule[] {
  const rules = endpoints.flatMap(({ protocol: written, port: given, is_public }, index): Rule[] => {
    if (!is_public || isUnknown(written)) return [];
    const name = written.toLowerCase();
    const open = { direction: "ingress", peerKind: "cidr", peer: ANYWHERE } as const;
    if (name === "icmp") return [{ ...open, protocol: name, from: -1, to: -1 }];
    const port = given ?? USUAL_PORTS.get(name);
    const path = ["endpoints", index];
    if (port === undefined) {
      context.warn("EndpointNotOpened", `A public ${written} endpoint has no port, so it stays closed.`, path);
      return [];
    }
    if (port < 1 || port > HIGHEST_PORT)
      throw context.invalid("InvalidProperty", `An endpoint's port must be from 1 to ${HIGHEST_PORT}.`, path);
    return [{ ...open, protocol: name === "udp" ? "udp" : "tcp", from: port, to: port }];
  });
  return distinctRules(rules);
}
