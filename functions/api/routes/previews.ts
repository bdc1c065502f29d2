import { planCreate, planUpdate } from "../../../shared/engine/plan.ts";
import { badRequest } from "../errors.ts";
import { addressedRoot } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { readCreate, readUpdate } from "../stack-body.ts";
import { withoutSecretValues } from "../veil.ts";
import { createPreview, updatePreview } from "../views/plan.ts";

export async function previewCreate(request: ProjectRequest): Promise<Reply> {
  const asked = readCreate(request);
  if ("document" in asked) throw badRequest("An adoption cannot be previewed. Leave out adopt_stack_data.");
  const ports = request.role === "reader" ? withoutSecretValues(request.ports) : request.ports;
  return { body: createPreview(request, await planCreate(ports, asked)) };
}

export async function previewUpdate(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  const showsNested = request.query.flag("show_nested") ?? false;
  return { body: updatePreview(await planUpdate(request.ports, stack.id, readUpdate(request)), showsNested) };
}
