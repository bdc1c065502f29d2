import type { PartKind } from "../part.ts";
import type { ResourceType } from "../resource-type.ts";
import { healthMonitor } from "./health-monitor.ts";
import { listener } from "./listener.ts";
import { loadBalancer } from "./load-balancer.ts";
import { balancerPart } from "./parts/balancer.ts";
import { listenerPart } from "./parts/listener.ts";
import { targetPart } from "./parts/target.ts";
import { targetGroupPart } from "./parts/target-group.ts";
import { pool } from "./pool.ts";
import { poolMember } from "./pool-member.ts";

const OCTAVIA: readonly ResourceType[] = [loadBalancer, listener, pool, poolMember, healthMonitor];

/** Octavia took over LBaaS v2's properties and added to them, so one type serves under both names. */
export const BALANCER_TYPES: readonly ResourceType[] = OCTAVIA.flatMap((type) => [
  type,
  { ...type, name: type.name.replace("Octavia", "Neutron::LBaaS") },
]);

export const BALANCER_PARTS: readonly PartKind[] = [balancerPart, listenerPart, targetGroupPart, targetPart];
