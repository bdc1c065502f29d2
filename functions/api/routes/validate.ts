import { validate } from "../../../shared/engine/validate.ts";
import { Refusal } from "../../../shared/template/diagnostics.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { bundleFields, toBundle } from "../stack-body.ts";
import { withoutSecretStore } from "../veil.ts";
import { diagnosticsView } from "../views/common.ts";
import { nestedParametersView, programView } from "../views/program.ts";

export async function validateTemplate(request: ProjectRequest): Promise<Reply> {
  const { project } = request;
  const ports = withoutSecretStore(request.ports);
  const bundle = toBundle(readBody(request, bundleFields));
  const { program, resources, diagnostics, nestedTemplates } = await validate(bundle, { ports, project });
  const hasErrors = diagnostics.some(({ severity }) => severity === "error");
  // A form needs the parameters most when a default is what is wrong.
  if (!program || (hasErrors && !request.query.flag("allow_errors"))) throw new Refusal(diagnostics);
  const nested = nestedParametersView(request.query.flag("show_nested") && !hasErrors ? nestedTemplates() : []);
  return { body: { ...programView(program), ...nested, resources, diagnostics: diagnosticsView(diagnostics) } };
}
