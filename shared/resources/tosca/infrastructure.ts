import type { ValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import { provisionCompute } from "./compute.ts";
import { provisionNetwork } from "./network.ts";
import type { NodeProperties } from "./node-schema.ts";
import { provisionPort } from "./port.ts";
import { provisionStorage } from "./storage.ts";

/** One of a node's instances, as far as EC2 is concerned. */
export interface Provisioned {
  readonly id: string;
  /** Such as private_address and public_address. */
  readonly attributes: ValueMap;
}

const PROVISIONERS = {
  compute: provisionCompute,
  storage: provisionStorage,
  network: provisionNetwork,
  port: provisionPort,
};

/** Makes what stands behind a node on EC2, once for each of its instances. Software has nothing there. */
export async function provision(context: Context, node: NodeProperties): Promise<readonly Provisioned[]> {
  return node.role === "software" ? [] : PROVISIONERS[node.role](context, node);
}
