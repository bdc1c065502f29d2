import * as z from "zod";
import { actOnStack, cancelOperation, markUnhealthy } from "../../../shared/engine/actions.ts";
import type { Ports } from "../../../shared/engine/ports.ts";
import { badRequest } from "../errors.ts";
import { addressedRoot } from "../find-stack.ts";
import { addressedMember } from "../members.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { flag, onlyFields, text } from "../schema.ts";

const ACTIONS = new Map<string, (ports: Ports, rootId: string) => Promise<unknown>>([
  ["suspend", (ports, id) => actOnStack(ports, id, "SUSPEND")],
  ["resume", (ports, id) => actOnStack(ports, id, "RESUME")],
  ["check", (ports, id) => actOnStack(ports, id, "CHECK")],
  ["cancel_update", (ports, id) => cancelOperation(ports, id, { rollBack: true })],
  ["cancel_without_rollback", (ports, id) => cancelOperation(ports, id, { rollBack: false })],
]);

const actionFields = onlyFields(Object.fromEntries([...ACTIONS.keys()].map((name) => [name, z.unknown().optional()])));
const healthFields = onlyFields({ mark_unhealthy: flag, resource_status_reason: text.nullish() });

export async function act(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  const [name = "", second] = Object.keys(readBody(request, actionFields));
  const action = second === undefined && ACTIONS.get(name);
  if (!action) throw badRequest(`The body must have exactly one of the keys ${[...ACTIONS.keys()].join(", ")}.`);
  await action(request.ports, stack.id);
  return { body: null };
}

export async function markResource(request: ProjectRequest): Promise<Reply> {
  const { stack, resource } = await addressedMember(request);
  const { mark_unhealthy: unhealthy, resource_status_reason: reason } = readBody(request, healthFields);
  await markUnhealthy(request.ports, stack.id, resource.name, { unhealthy, reason: reason || undefined });
  return { body: null };
}
