import { TemplateError } from "../../template/diagnostics.ts";

/** Messages name functions, keys and kinds of values. They never quote a value, which may be a secret. */
export function failure(message: string): TemplateError {
  return new TemplateError("YaqlFailed", message);
}

/** Operands of the wrong kind or an index past the end. `groupBy` tells these from other failures. */
export class Mismatch extends TemplateError {
  constructor(message: string) {
    super("YaqlFailed", message);
  }
}

export function limitExceeded(subject: string, limit: number, unit: string): TemplateError {
  return new TemplateError("LimitExceeded", `${subject} is past the limit of ${limit} ${unit}.`);
}
