import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { publishNamed } from "../ec2/topics.ts";
import * as neutron from "../neutron/common.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, type PropertiesOf, record, string } from "../schema.ts";
import * as common from "./common.ts";
import { DEFAULT_CHECK } from "./health-monitor.ts";
import { link } from "./link.ts";
import { targetGroupPart } from "./parts/target-group.ts";
import * as topics from "./topics.ts";

const PROPERTIES = {
  name: neutron.name,
  description: common.description,
  listener: string("The listener that sends to it."),
  loadbalancer: string("Its load balancer. By default, that of its listener."),
  protocol: string("What members speak. All but UDP are passed on as TCP, and TERMINATED_HTTPS is refused.", {
    required: true,
    allowed: ["TCP", "HTTP", "HTTPS", "TERMINATED_HTTPS", "PROXY", "UDP"],
  }),
  lb_algorithm: string("How a member is picked. SOURCE_IP keeps a client with one; the others hash each connection.", {
    required: true,
    allowed: ["ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT"],
    onChange: "update",
  }),
  session_persistence: record(
    "Keeps a client with one member.",
    {
      type: string("What tells clients apart. Here it is always their address.", {
        required: true,
        allowed: ["SOURCE_IP", "HTTP_COOKIE", "APP_COOKIE"],
      }),
      cookie_name: string("The cookie for APP_COOKIE.", { approximated: "The balancer does not read cookies." }),
    },
    { onChange: "update" },
  ),
  admin_state_up: common.adminStateUp,
  tls_enabled: boolean("Whether the balancer speaks TLS to members.", {
    default: false,
    onChange: "update",
    unsupported: "The balancer passes bytes on as they come. Use HTTPS, so that clients speak TLS to the members.",
  }),
};

export const pool = defineResource({
  name: "OS::Octavia::Pool",
  description: "A target group.",
  properties: PROPERTIES,
  attributes: {
    healthmonitor_id: "The id of its health monitor.",
    listeners: "The listeners that send to it, each as a map with an id.",
    members: "Its members, each as a map with an id.",
  },
  announces: [{ topic: topics.POOLS, property: "name" }],

  deploy(context, properties) {
    const { protocol, lb_algorithm, description } = properties;
    const transport = common.transportOf(context, protocol);
    warnOfDifferences(context, properties);
    const listener = properties.listener
      ? topics.findOwn(context, topics.LISTENERS, properties.listener, "listener")
      : undefined;
    const reference = properties.loadbalancer || listener?.balancerId;
    if (!reference) throw context.invalid("MissingProperty", "It needs listener or loadbalancer.");
    const { id: balancerId, subnet } = topics.findOwn(context, topics.BALANCERS, reference, "loadbalancer");

    const name = properties.name || context.physicalName;
    const key = context.ownId;
    const monitors = context.read(topics.MONITOR_OF_POOL, key);
    if (monitors.length > 1) context.warn("Approximated", "It can have one health monitor, so the newest is used.");
    const spec = {
      vpcId: subnet.vpc.id,
      transport,
      check: monitors.at(-1)?.check ?? DEFAULT_CHECK,
      sticky: lb_algorithm === "SOURCE_IP" || properties.session_persistence !== undefined,
      proxyProtocol: protocol === "PROXY",
      tags: common.describedAs(name, description),
    };
    // Shared, since the balancer's listener needs it, and the balancer is deleted after the pool.
    const { id } = context.ensure(targetGroupPart, `pool ${key}`, spec, { shared: true });

    const note = { id, key, name, balancerId, subnet, transport, isUp: properties.admin_state_up };
    if (listener) link(context, listener, note, "listener");
    publishNamed(context, topics.POOLS, note);
    context.publish(topics.POOLS_OF_BALANCER, balancerId, id);
    const others = context.read(topics.LINKS, id).map(({ listenerId }) => listenerId);
    const attributes = toValueMap({
      ...{ id, name, description, protocol, lb_algorithm },
      healthmonitor_id: monitors.at(-1)?.id,
      listeners: common.idList(listener ? [listener.id, ...others] : others),
      members: common.idList(context.read(topics.MEMBERS_OF_POOL, id)),
    });
    return { id, attributes };
  },
});

function warnOfDifferences(context: Context, properties: PropertiesOf<typeof PROPERTIES>): void {
  const { protocol, lb_algorithm, session_persistence: persistence } = properties;
  const warn = (property: string, message: string): void => context.warn("Approximated", message, [property]);
  if (lb_algorithm === "ROUND_ROBIN" || lb_algorithm === "LEAST_CONNECTIONS")
    warn("lb_algorithm", `lb_algorithm ${lb_algorithm} becomes a hash of each connection, which is even on average.`);
  if (persistence?.type.endsWith("_COOKIE"))
    warn("session_persistence", `session_persistence goes by the client's address, not by ${persistence.type}.`);
  if (protocol === "PROXY") warn("protocol", "Members get version 2 of the PROXY protocol, not version 1.");
  if (protocol === "UDP")
    warn("protocol", "ELB cannot check health over UDP. While no member passes over TCP or HTTP, all get traffic.");
}
