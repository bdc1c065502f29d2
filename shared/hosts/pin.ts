import type { Context } from "../resources/context.ts";
import type { HostKeySpec } from "./job.ts";
import { hostKeyPart } from "./parts.ts";

/** Returns once a host answers, with the key that it showed the first time that any node of the stack met it. */
export function pinnedKey(context: Context, host: HostKeySpec): string {
  return context.ensure(hostKeyPart, pinName(host), host, { shared: true, once: true }).hostKey;
}

/** Undefined if no node has met the host yet. */
export function keyIfPinned(context: Context, host: HostKeySpec): string | undefined {
  const pin = context.sharedParts(hostKeyPart).find(({ name }) => name === pinName(host));
  return pin && pinnedKey(context, pin.spec);
}

function pinName({ machine, address, port }: HostKeySpec): string {
  return `${machine} ${address} ${port}`;
}
