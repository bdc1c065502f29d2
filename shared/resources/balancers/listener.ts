import { isUnknown } from "../../template/unknown.ts";
import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { ANYWHERE, blockAround } from "../ec2/cidr.ts";
import type { Rule } from "../ec2/rule.ts";
import { publishNamed } from "../ec2/topics.ts";
import * as neutron from "../neutron/common.ts";
import { defineResource } from "../resource-type.ts";
import { anything, integer, list, string } from "../schema.ts";
import * as common from "./common.ts";
import { link } from "./link.ts";
import { BALANCERS, findOwn, LINKS, LISTENERS, type Listener, POOLS, RULES_OF_BALANCER } from "./topics.ts";

const NO_TLS = {
  onChange: "update",
  approximated: "The balancer does not end TLS, so it uses no certificate.",
} as const;

export const listener = defineResource({
  name: "OS::Octavia::Listener",
  description: "A TCP or UDP port of a load balancer.",
  properties: {
    name: neutron.name,
    description: common.description,
    loadbalancer: string("Its load balancer. By default, that of default_pool."),
    default_pool: string("The pool that it sends to, unless a pool names this listener.", { onChange: "update" }),
    protocol: string("What clients speak. All but UDP are passed on as TCP, and TERMINATED_HTTPS is refused.", {
      required: true,
      allowed: ["TCP", "HTTP", "HTTPS", "TERMINATED_HTTPS", "PROXY", "UDP"],
    }),
    protocol_port: common.protocolPort,
    allowed_cidrs: list("Who may connect. By default, anyone.", string("A block.", { format: "net_cidr" }), {
      onChange: "update",
    }),
    admin_state_up: common.adminStateUp,
    connection_limit: integer("The most connections at a time, or -1 for no limit.", {
      default: -1,
      min: -1,
      onChange: "update",
      approximated: "A Network Load Balancer does not limit connections. Set a limit on the members.",
    }),
    default_tls_container_ref: string("The certificate for TERMINATED_HTTPS.", { ...NO_TLS, default: "" }),
    sni_container_refs: list("Further certificates, by host name.", anything("A certificate."), NO_TLS),
    tenant_id: neutron.tenantId,
  },
  attributes: {
    loadbalancers: "Its load balancer, as a list of one map with an id.",
    default_pool_id: "The id of the pool that it sends to.",
  },
  announces: [{ topic: LISTENERS, property: "name" }],

  deploy(context, { loadbalancer, default_pool, protocol, protocol_port, description, ...properties }) {
    const transport = common.transportOf(context, protocol);
    if (protocol === "HTTP") {
      const message =
        "HTTP is passed on as TCP: connections are balanced and not requests, no header is added, and with no member a client gets no 503 page.";
      context.warn("Approximated", message, ["protocol"]);
    }
    const pool = default_pool ? findOwn(context, POOLS, default_pool, "default_pool") : undefined;
    const balancerId = loadbalancer ? findOwn(context, BALANCERS, loadbalancer, "loadbalancer").id : pool?.balancerId;
    if (!balancerId) throw context.invalid("MissingProperty", "It needs loadbalancer or default_pool.");

    const [id, name] = [context.ownId, properties.name || context.physicalName];
    const note = { id, name, balancerId, port: protocol_port, transport };
    if (pool) link(context, note, pool, "default_pool");
    publishNamed(context, LISTENERS, note);
    for (const rule of properties.admin_state_up ? rulesFor(context, note, properties.allowed_cidrs) : [])
      context.publish(RULES_OF_BALANCER, balancerId, rule);
    const default_pool_id = pool?.id ?? context.read(LINKS, id).at(-1)?.poolId;
    const loadbalancers = common.idList([balancerId]);
    return {
      id,
      attributes: toValueMap({ id, name, description, protocol, protocol_port, loadbalancers, default_pool_id }),
    };
  },
});

function rulesFor(context: Context, { port, transport }: Listener, allowed: readonly string[]): Rule[] {
  return (allowed.length > 0 ? allowed : [ANYWHERE]).flatMap((block, index): Rule[] => {
    if (!isUnknown(block) && block.includes(":")) {
      context.warn("Approximated", `The balancer has only IPv4, so ${block} is left out.`, ["allowed_cidrs", index]);
      return [];
    }
    const peer = isUnknown(block) ? block : blockAround(block);
    return [{ direction: "ingress", protocol: transport.toLowerCase(), from: port, to: port, peerKind: "cidr", peer }];
  });
}
