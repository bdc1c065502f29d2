import type { OutputDefinition } from "../template/blueprint.ts";
import { TemplateError } from "../template/diagnostics.ts";
import { holdsSecret } from "../template/mask.ts";
import { holdsUnknown } from "../template/unknown.ts";
import type { Frame } from "./frame.ts";
import type { Run } from "./run.ts";
import { evaluateIn } from "./scope.ts";
import type { OutputRecord } from "./state.ts";

// As in Heat, an output that cannot be worked out does not stop a deployment, unless it could never be.
const HOPELESS = new Set(["UnknownResource", "UnknownAttribute", "LimitExceeded"]);

export function evaluateOutputs(run: Run, frame: Frame): OutputRecord[] {
  return frame.blueprint.outputs.flatMap((output) =>
    run.rehearsal?.isOver(output.at)
      ? []
      : { ...evaluateOutput(run, frame, output), ...(output.role && { role: output.role }) },
  );
}

function evaluateOutput(
  run: Run,
  frame: Frame,
  { name, description, value: expression, at, secret: isDeclaredSecret = false }: OutputDefinition,
): OutputRecord {
  try {
    const { value, secret: isFromSecret } = evaluateIn(run, frame, expression);
    const secret = isDeclaredSecret || isFromSecret || holdsSecret(value, run.ledger.concealed);
    // After a failure, what was never made is null.
    return { name, description, value: !run.rehearsal && holdsUnknown(value) ? null : value, secret };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const severity = HOPELESS.has(error.code) ? "error" : "warning";
    if (run.rehearsal) frame.problems.add(severity, error.code, `Output "${name}": ${error.message}`, error.at ?? at);
    return { name, description, value: null, secret: false, error: error.message };
  }
}
