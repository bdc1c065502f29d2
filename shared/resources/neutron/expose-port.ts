import { exposeBalancer } from "../balancers/front.ts";
import { VIP_PORTS } from "../balancers/topics.ts";
import type { Context } from "../context.ts";
import type { AddressFacts } from "../ec2/parts/address.ts";
import { findNic } from "../ec2/plug.ts";
import { expose } from "../ec2/public-addresses.ts";
import type { Exposure } from "../ec2/topics.ts";

const PATH = ["port_id"];

/** Leads a floating IP to what `port_id` names: an interface, or a load balancer. */
export async function exposePort(
  context: Context,
  portId: string,
  address: AddressFacts,
  fixedIp: string | undefined,
): Promise<Exposure> {
  const [vip] = context.read(VIP_PORTS, portId);
  if (vip) return exposeBalancer(context, vip, address, fixedIp, PATH);
  return expose(context, await findNic(context, portId, PATH), address, fixedIp, PATH);
}
