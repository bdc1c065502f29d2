import type { Context } from "../resources/context.ts";
import type { GuestAccess } from "../resources/signals.ts";
import { isUnknown, UNKNOWN, unknown } from "../template/unknown.ts";
import { newGuestToken, TOKEN_CHOICE } from "./guest-token.ts";
import type { Run } from "./run.ts";

/** The address is chosen once, like the token: it ends up in user data, where a change would replace the server. */
export async function guestAccess({ ledger, options }: Run, uid: string, context: Context): Promise<GuestAccess> {
  const address = options.ports?.publicAddress;
  const origin = await context.choose("guest origin", () => {
    if (!address) throw new Error("This host does not know its public address.");
    return address.url;
  });
  if (address && !isUnknown(origin) && origin !== address.url) {
    const message = `Its URL stays at ${origin}, though Hearth is now at ${address.url}. To move it, mark it unhealthy and update the stack, which replaces the servers that were given the URL.`;
    context.warn("AddressChanged", message);
  } else if (address?.unreachable) {
    const message = `Its URL is at ${address.url}, a loopback address that no server on AWS can call. Start hearth serve with --public-url, or send its signals yourself.`;
    context.warn("Unreachable", message);
  }
  const token = await context.choose(TOKEN_CHOICE, () => newGuestToken(ledger.root.id, uid));
  if (isUnknown(token)) return { token, baseUrl: UNKNOWN, signalUrl: unknown(`signal URL ${uid}`), endpoint: UNKNOWN };
  context.conceal([token]);
  const baseUrl = `${origin}/guest/${token}`;
  return { token, baseUrl, signalUrl: `${baseUrl}/signal`, endpoint: `${origin}/guest/signal` };
}
