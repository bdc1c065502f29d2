import { didYouMean } from "../../../shared/template/diagnostics.ts";
import { ApiError } from "../errors.ts";
import { addressedStack } from "../find-stack.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter } from "../request.ts";
import { outputDetail, outputSummary } from "../views/stack.ts";

export async function listOutputs(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedStack(request);
  return { body: { outputs: stack.outputs.map(outputSummary) } };
}

export async function showOutput(request: ProjectRequest): Promise<Reply> {
  const { stack } = await addressedStack(request);
  const key = pathParameter(request, "output");
  const output = stack.outputs.find(({ name }) => name === key);
  if (!output) {
    const names = stack.outputs.map(({ name }) => name);
    throw new ApiError(404, "NotFound", `The stack ${stack.name} has no output "${key}".${didYouMean(key, names)}`);
  }
  return { body: { output: outputDetail(output, request.role) } };
}
