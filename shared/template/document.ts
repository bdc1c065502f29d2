import type { Problems, Site } from "./diagnostics.ts";
import { type ParseOptions, parseJson, type TextWarning } from "./json.ts";
import { SourceText, siteInParsed, TextError } from "./sites.ts";
import { holdsUnknown } from "./unknown.ts";
import type { Value, ValueMap } from "./value.ts";
import { parseYaml } from "./yaml.ts";

/** A value, and where it was written. */
export interface Document<T extends Value = Value> {
  readonly value: T;
  readonly at: Site;
}

/** Reads JSON or YAML. Undefined, with the reason reported, if the text is neither. */
export function readDocument(source: string | ValueMap, file: string, problems: Problems): Document | undefined {
  const document =
    typeof source === "string"
      ? readText(new SourceText(source.replace(/^\uFEFF/, ""), file), problems)
      : { value: source, at: siteInParsed(source, file) };
  return document && !refuseUnknowns(document, problems) ? document : undefined;
}

/** Whether what an author sent holds a string that would pass for an unknown, which is reported. */
export function refuseUnknowns({ value, at }: Document, problems: Problems): boolean {
  if (!holdsUnknown(value)) return false;
  problems.error("ReservedCharacter", "A string starts with the noncharacters U+FFFE U+FFFF. Remove them.", at);
  return true;
}

function readText(source: SourceText, problems: Problems): Document | undefined {
  try {
    return readJson(source, problems) ?? readWith(parseYaml, source, problems);
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    problems.error(error.code, error.message, source.at(error.offset));
    return undefined;
  }
}

function readJson(source: SourceText, problems: Problems): Document | undefined {
  try {
    return readWith(parseJson, source, problems);
  } catch (error) {
    if (error instanceof TextError && error.code === "InvalidJson") return undefined;
    throw error;
  }
}

function readWith(
  parse: (text: string, options: ParseOptions) => Value,
  source: SourceText,
  problems: Problems,
): Document {
  const warn = ({ code, message, offset }: TextWarning): void => problems.warn(code, message, source.at(offset));
  return { value: parse(source.text, { warn }), at: source.root((text, offsets) => parse(text, { offsets })) };
}
