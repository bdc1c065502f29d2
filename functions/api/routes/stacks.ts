import * as z from "zod";
import { ApiError, entityNotFound } from "../errors.ts";
import { addressedStack, isDeleted, STACK_NAME } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { operationFields, toBundle } from "../stack-body.ts";
import { diagnosticsView, link, stackUrl } from "../views/common.ts";
import { stackDetail } from "../views/stack.ts";

const NAME_RULE = 'must start with a letter, and have at most 255 letters, digits, "_", "-" and ".".';
const createFields = operationFields.extend({ stack_name: z.string(NAME_RULE).regex(STACK_NAME, NAME_RULE) });

/** Loaded on demand, so that a read starts without the dialects and the engine. */
function operations(): Promise<typeof import("../../../shared/engine/operations.ts")> {
  return import("../../../shared/engine/operations.ts");
}

export async function createStack(request: ProjectRequest): Promise<Reply> {
  const fields = readBody(request, createFields);
  const name = fields.stack_name;
  const { id, diagnostics } = await (await operations()).createStack(request.ports, {
    project: request.project,
    name,
    bundle: toBundle(fields),
    tags: [...new Set(fields.tags)],
    // Heat reads 0 as "the default".
    timeoutMinutes: fields.timeout_mins || undefined,
    rollsBack: fields.disable_rollback === false,
  });
  const location = stackUrl(request.endpoint, { name, id });
  const stack = { id, links: [link("self", location)] };
  return { status: 201, location, body: { stack, diagnostics: diagnosticsView(diagnostics) } };
}

export async function showStack(request: ProjectRequest): Promise<Reply> {
  const withOutputs = request.query.flag("resolve_outputs") ?? true;
  return { body: { stack: stackDetail(request, await addressedStack(request), withOutputs) } };
}

export async function deleteStack(request: ProjectRequest): Promise<Reply> {
  const { state, stack } = await addressedStack(request);
  if (isDeleted(stack)) throw entityNotFound("Stack", stack.name);
  if (stack.parent) {
    const message = `The stack ${stack.name} is nested, and is deleted with its root stack, ${state.root.id}.`;
    throw new ApiError(400, "NotSupported", message);
  }
  await (await operations()).deleteStack(request.ports, stack.id);
  return { status: 204 };
}
