import { createStack, deleteStack, updateStack } from "../../../shared/engine/operations.ts";
import { adopt } from "../adoption.ts";
import { badRequest } from "../errors.ts";
import { addressedRoot } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { readCreate, readUpdate } from "../stack-body.ts";
import { diagnosticsView, link, stackUrl } from "../views/common.ts";

export async function create(request: ProjectRequest): Promise<Reply> {
  const asked = readCreate(request);
  const key = idempotencyKey(request);
  const { id, diagnostics } =
    "document" in asked
      ? await adopt(request, asked)
      : await createStack(request.ports, { ...asked, idempotencyKey: key });
  const location = stackUrl(request.endpoint, { name: asked.name, id });
  const stack = { id, links: [link("self", location)] };
  return { status: 201, headers: { location }, body: { stack, diagnostics: diagnosticsView(diagnostics) } };
}

export async function update(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  const asked = { ...readUpdate(request), idempotencyKey: idempotencyKey(request) };
  const { diagnostics } = await updateStack(request.ports, stack.id, asked);
  return { status: 202, body: { code: 202, title: "Accepted", diagnostics: diagnosticsView(diagnostics) } };
}

export async function remove(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  await deleteStack(request.ports, stack.id);
  return { status: 204 };
}

function idempotencyKey({ event }: ProjectRequest): string | undefined {
  const key = event.headers["idempotency-key"];
  if (key === undefined || /^[ -~]{1,255}$/.test(key)) return key;
  throw badRequest("The Idempotency-Key header must be 1 to 255 printable ASCII characters.");
}
