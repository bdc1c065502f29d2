import type { OutputDefinition } from "../../template/blueprint.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { asMap, field, hint, unsupported } from "../shape.ts";
import type { Context } from "./context.ts";
import { FAULTY, type Parsed, parseExpression } from "./expressions.ts";
import type { Linker } from "./linker.ts";
import { needsVersion } from "./versions.ts";

export interface ParsedOutput extends Omit<OutputDefinition, "value"> {
  readonly value: Parsed;
}

export function parseOutput(name: string, written: Document, context: Context): ParsedOutput {
  const { problems, version } = context;
  const subject = `The output "${name}"`;
  const faulty = { name, at: written.at, description: undefined, value: { expression: FAULTY, mentions: [] } };
  const body = asMap(written, subject, problems);
  if (!body) return faulty;
  for (const key of body.value.keys()) {
    if (version.outputKeys.includes(key)) continue;
    const advice = needsVersion("outputKeys", key) ?? hint(key, version.outputKeys, problems);
    problems.warn("IgnoredKey", `${subject} has the key "${key}", which has no effect.${advice}`, body.at.child(key));
  }
  if (!body.value.has("value")) {
    problems.error("MissingKey", `${subject} has no value. Add one.`, body.at);
    return faulty;
  }
  if (version.outputKeys.includes("condition") && body.value.has("condition")) {
    unsupported(`The condition of the output "${name}"`, body.at.child("condition"), problems);
    return faulty;
  }
  const description = field(body, "description").value;
  return {
    name,
    at: written.at,
    description: description === null ? undefined : toText(description),
    value: parseExpression(field(body, "value"), context),
  };
}

export function linkOutput(output: ParsedOutput, linker: Linker): OutputDefinition {
  return { ...output, value: linker.link(output.value) };
}
