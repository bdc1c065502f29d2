import * as z from "zod";
import { addressedRoot, addressedStack, STACK_NAME } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { operationFields, readUpdate, toBundle, toSettings } from "../stack-body.ts";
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
  const { tags = [], timeoutMinutes, rollsBack = false } = toSettings(fields);
  const { id, diagnostics } = await (await operations()).createStack(request.ports, {
    project: request.project,
    name,
    bundle: toBundle(fields),
    tags,
    timeoutMinutes,
    rollsBack,
  });
  const location = stackUrl(request.endpoint, { name, id });
  const stack = { id, links: [link("self", location)] };
  return { status: 201, location, body: { stack, diagnostics: diagnosticsView(diagnostics) } };
}

export async function showStack(request: ProjectRequest): Promise<Reply> {
  const withOutputs = request.query.flag("resolve_outputs") ?? true;
  return { body: { stack: stackDetail(request, await addressedStack(request), withOutputs) } };
}

export function updateStack(method: "PUT" | "PATCH"): (request: ProjectRequest) => Promise<Reply> {
  return async (request) => {
    const { stack } = await addressedRoot(request);
    const { diagnostics } = await (await operations()).updateStack(
      request.ports,
      stack.id,
      readUpdate(request, method),
    );
    return { status: 202, body: { code: 202, title: "Accepted", diagnostics: diagnosticsView(diagnostics) } };
  };
}

export async function deleteStack(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  await (await operations()).deleteStack(request.ports, stack.id);
  return { status: 204 };
}
