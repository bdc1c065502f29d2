import { Refusal } from "../../../shared/template/diagnostics.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { bundleFields, toBundle } from "../stack-body.ts";
import { diagnosticsView } from "../views/common.ts";
import { programView } from "../views/program.ts";

export async function validateTemplate(request: ProjectRequest): Promise<Reply> {
  const { ports, project } = request;
  const bundle = toBundle(readBody(request, bundleFields));
  const { validate } = await import("../../../shared/engine/validate.ts");
  const { program, resources, diagnostics } = await validate(bundle, { ports, project });
  if (!program || diagnostics.some(({ severity }) => severity === "error")) throw new Refusal(diagnostics);
  return { body: { ...programView(program), resources, diagnostics: diagnosticsView(diagnostics) } };
}
