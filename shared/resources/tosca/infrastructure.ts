import type { ValueMap } from "../../template/value.ts";

/** One of a node's instances, as far as EC2 is concerned. */
export interface Provisioned {
  readonly id: string;
  /** Such as private_address and public_address. */
  readonly attributes: ValueMap;
}
