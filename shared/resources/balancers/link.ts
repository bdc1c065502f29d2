import type { Context } from "../context.ts";
import { listenerPart } from "./parts/listener.ts";
import { LINKS, type Listener, type Pool } from "./topics.ts";

// ELB has no listener without a target group. So whichever of the two names the other tells the balancer, which makes it.

export function link(context: Context, listener: Listener, pool: Pool, property: string): void {
  const { balancerId, port, transport } = listener;
  if (transport !== pool.transport) {
    const message = `A listener that takes ${transport} cannot send to a pool that takes ${pool.transport}.`;
    throw context.invalid("ProtocolMismatch", message, [property]);
  }
  if (balancerId !== pool.balancerId)
    throw context.invalid("DifferentBalancers", "The listener and the pool are on different balancers.", [property]);
  const note = { listenerId: listener.id, poolId: pool.id, port, transport, isUp: pool.isUp };
  for (const id of [listener.id, pool.id, balancerId]) context.publish(LINKS, id, note);
}

/** The balancer's side. While an update hands a port from one pool to another, both ask for it. */
export async function listen(context: Context, balancerId: string, balancerArn: string): Promise<void> {
  const links = context.read(LINKS, balancerId).filter(({ isUp }) => isUp);
  const newest = new Map(links.map((one) => [one.port, one]));
  for (const { port } of links.filter((one) => newest.get(one.port) !== one))
    context.warn("Approximated", `Port ${port} can send to one pool, over TCP or UDP, so the newest gets it.`);
  await context.each([...newest.values()], async ({ port, transport, poolId }) =>
    context.ensure(listenerPart, `port ${port}`, { balancerArn, port, transport, targetGroupArn: poolId }),
  );
}
