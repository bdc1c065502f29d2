import { type Guest, guestOf } from "../../shared/engine/guest-token.ts";
import { unauthorized } from "./errors.ts";
import type { Request } from "./request.ts";

/** A request from the holder of one resource's token. */
export interface GuestRequest extends Request, Guest {}

/** The token is in the path if the route has a place for it, and otherwise in X-Auth-Token. */
export async function admitGuest(request: Request): Promise<GuestRequest> {
  const { pathParameters, headers } = request.event;
  const guest = await guestOf(request.ports, pathParameters?.token ?? headers["x-auth-token"] ?? "");
  if (!guest)
    throw unauthorized("The token is not that of any resource. Its resource may have been replaced or deleted.");
  return { ...request, ...guest };
}

/** A path that is fit for a log. */
export function withoutGuestToken(path: string): string {
  return path.replace(/^\/guest\/[^/]{40,}/, "/guest/{token}");
}
