import type { Context } from "../resources/context.ts";
import type { HostKeySpec } from "./job.ts";
import { hostKeyPart } from "./parts.ts";

/** Returns once a host answers, with the key that it showed the first time that any node of the stack met it. */
export function pinnedKey(context: Context, { address, port, machine }: HostKeySpec): string {
  const pin = { address, port, machine };
  return context.ensure(hostKeyPart, `${machine} ${address} ${port}`, pin, { shared: true, once: true }).hostKey;
}
