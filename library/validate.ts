import { Refusal } from "../shared/template/diagnostics.ts";
import { withTemplate } from "./template.ts";
import type { TemplateOptions, Validation } from "./types.ts";

/**
 * Checks a template or an archive on the disk, and the files that it names, with no server and no cloud. Every fault,
 * even a missing file, is a diagnostic in the result.
 */
export async function validate(file: string, options: TemplateOptions = {}): Promise<Validation> {
  // A program that only calls the API need not load the engine.
  const engine = await import("../shared/engine/validate.ts");
  const found = await withTemplate(file, options, async ({ bundle }) => {
    const { program, resources, diagnostics } = await engine.validate(bundle);
    return { dialect: program?.template.dialect ?? null, resources, diagnostics };
  }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    return { dialect: null, resources: [], diagnostics: error.diagnostics };
  });
  return { valid: found.diagnostics.every(({ severity }) => severity !== "error"), ...found };
}
