import { clearHook } from "../../../shared/engine/actions.ts";
import { signalResource } from "../../../shared/engine/signals.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { isMap, type Value } from "../../../shared/template/value.ts";
import { badRequest } from "../errors.ts";
import type { GuestRequest } from "../guest.ts";
import { addressedMember } from "../members.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, parseBody, type Request, refuseLargeBody } from "../request.ts";

/** A guest's token does not clear hooks. */
export async function signalAsGuest(request: GuestRequest): Promise<Reply> {
  await signalResource(request.ports, request.state.root.id, request.resource.uid, readSignal(request));
  return { body: null };
}

export async function signalAsDeployer(request: ProjectRequest): Promise<Reply> {
  const { state, stack, resource } = await addressedMember(request);
  const signal = readSignal(request);
  const hook = isMap(signal) ? signal.get("unset_hook") : undefined;
  if (hook === undefined) await signalResource(request.ports, state.root.id, resource.uid, signal);
  else if (typeof hook === "string") await clearHook(request.ports, stack.id, resource.name, hook);
  else throw badRequest('unset_hook must be the name of a hook, such as "pre-create".');
  return { body: null };
}

/** JSON, whatever the content type says: curl calls it a form, and cfn-signal gives none. */
function readSignal(request: Request): Value {
  refuseLargeBody(request.event, LIMITS.signalBytes);
  return request.event.body ? parseBody(request) : null;
}
