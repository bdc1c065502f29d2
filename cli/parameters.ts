import type { Site } from "../shared/template/diagnostics.ts";
import type { Document } from "../shared/template/document.ts";
import { parseJson, stringifyJson } from "../shared/template/json.ts";
import { EMPTY_MAP, identical, isMap, type Value, type ValueMap } from "../shared/template/value.ts";
import { EXIT, Failure } from "./failure.ts";
import { FileFailure, type FileReader, readMapFile } from "./files.ts";

const ENVIRONMENT_SECTIONS = ["parameter_defaults", "resource_registry", "parameter_merge_strategies"];

export interface ParameterOptions {
  /** Files of values. */
  readonly parameters?: readonly string[];
  /** Each is `name=value`. */
  readonly parameter?: readonly string[];
  /** Given by a program, with their types. */
  readonly values?: ValueMap;
}

/** The values given on the command line. Later ones win, and `-P` beats every file. */
export async function readParameters(options: ParameterOptions, reader: FileReader): Promise<Map<string, Value>> {
  const assignments = (options.parameter ?? []).map(splitAssignment);
  const fromFiles: ValueMap[] = [];
  for (const path of options.parameters ?? []) fromFiles.push(await readParameterFile(path, reader));
  return new Map([...fromFiles.flatMap((values) => [...values]), ...assignments, ...(options.values ?? [])]);
}

function splitAssignment(text: string): [string, Value] {
  const equals = text.indexOf("=");
  // The text is not quoted back: it may be a password.
  if (equals < 1) throw new Failure("-P takes NAME=VALUE, as in -P flavor=m1.small.", EXIT.usage);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

async function readParameterFile(path: string, reader: FileReader): Promise<ValueMap> {
  const { value: values, at } = parametersSection(await readMapFile(path, reader));
  for (const [name, value] of values) {
    // NaN would be sent as null, which stands for the default.
    if (identical(parseJson(stringifyJson([value])), [value])) continue;
    throw faultAt(at.child(name), "InvalidParameter", `The value of "${name}" holds NaN. Give a number.`);
  }
  return values;
}

function parametersSection(file: Document<ValueMap>): Document<ValueMap> {
  const { value, at } = file;
  const misplaced = ENVIRONMENT_SECTIONS.find((section) => value.has(section));
  if (misplaced) {
    const message = `"${misplaced}" belongs in an environment. Pass this file with -e.`;
    throw faultAt(at.child(misplaced), "NotParameters", message);
  }
  if (value.size !== 1 || !value.has("parameters")) return file;
  const section = value.get("parameters") ?? EMPTY_MAP;
  return isMap(section) ? { value: section, at: at.child("parameters") } : file;
}

function faultAt(at: Site, code: string, message: string): FileFailure {
  return new FileFailure({ severity: "error", code, message, ...at.position() });
}
