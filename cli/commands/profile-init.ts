import { Failure } from "../failure.ts";
import type { PackOptions } from "../packer.ts";
import { draftAsJson, draftAsYaml } from "../profile/draft.ts";
import { Needs } from "../profile/needs.ts";
import { stdout } from "../terminal.ts";

interface InitOptions extends PackOptions {
  readonly json?: boolean;
}

export async function initProfile(files: readonly string[], options: InitOptions): Promise<void> {
  const needs = new Needs();
  for (const file of files) await needs.addTemplate(file, options);
  stdout.line(options.json ? draftAsJson(needs) : draftAsYaml(needs));
  const invalid = needs.of("invalid_templates");
  if (invalid.length > 0)
    throw new Failure(`The draft may lack names, because of the errors in ${invalid.join(", ")}.`);
}
