import { TemplateError } from "../../../template/diagnostics.ts";

/** The line to add, as YAML that is right whatever the name holds. */
export function profileLine(section: string, name: string, example: string): string {
  return `${section}: {${JSON.stringify(name)}: ${example}}`;
}

/** For a name that nothing answers to. */
export function unmapped(code: string, problem: string, line: string): TemplateError {
  return new TemplateError(code, `${problem} Say what it means here by adding this to the profile: ${line}`);
}

/** For a profile entry that leads nowhere. */
export function staleMapping(code: string, name: string, target: string, region: string): TemplateError {
  return new TemplateError(code, `The profile maps "${name}" to ${target}, which does not exist in ${region}.`);
}
