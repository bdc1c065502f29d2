import { posix } from "node:path";
import type { TemplateSource } from "../../template/blueprint.ts";
import type { Bundle } from "../../template/bundle.ts";
import { type Problems, TemplateError } from "../../template/diagnostics.ts";
import { type FoundFile, findFile, missingFile } from "../files.ts";
import { referencedFiles } from "../references.ts";

/**
 * The file behind a template that a resource holds, from which the names in it start. A text that is no file's gets a
 * key beside the template that holds it.
 */
export function locateSource(
  source: TemplateSource,
  files: Bundle["files"],
  holder: { readonly file: string; readonly resource: string },
  problems: Problems,
): FoundFile {
  const named = source.name === undefined ? undefined : findFile(files, source.name, holder.file);
  if (named) return named;
  if (!("text" in source)) throw missingFile(files, source.name, problems);

  const { text } = source;
  const alike = [...files.keys()].filter((key) => files.get(key) === text);
  const [key = `${holder.file}#${encodeURIComponent(holder.resource)}`] = alike;
  const other = alike.find((one) => posix.dirname(one) !== posix.dirname(key));
  if (other !== undefined && referencedFiles(text, key, "template").length > 0) {
    const message = `Its template is the text of both "${key}" and "${other}", so the file names in it could start from either. Write get_file in the resource itself, or make the two differ.`;
    throw new TemplateError("AmbiguousTemplate", message);
  }
  return { key, content: text };
}
