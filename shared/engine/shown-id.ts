import { MASK } from "../template/mask.ts";
import type { ResourceRecord } from "./state.ts";

/** A resource's physical id, as events and the API give it. */
export function shownId({ physicalId, secretId }: ResourceRecord): string | undefined {
  return secretId && physicalId !== undefined ? MASK : physicalId;
}
