import { abandonStack } from "../../../shared/engine/abandon.ts";
import { addressedRoot, addressedStack } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { Sources } from "../sources.ts";
import { exportView } from "../views/export.ts";

export async function exportStack(request: ProjectRequest): Promise<Reply> {
  const found = await addressedStack(request);
  return { body: exportView(found, await Sources.of(request.ports, found.state)) };
}

export async function abandon(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedRoot(request);
  const state = await abandonStack(request.ports, stack.id);
  const found = { state, stack: state.tables.stacks.get(stack.id) ?? stack };
  return { body: exportView(found, await Sources.of(request.ports, state)) };
}
