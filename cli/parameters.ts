import { EMPTY_MAP, isMap, type Value, type ValueMap } from "../shared/template/value.ts";
import { EXIT, Failure } from "./failure.ts";
import { FileFailure, type FileReader, readMapFile } from "./files.ts";

const ENVIRONMENT_SECTIONS = ["parameter_defaults", "resource_registry", "parameter_merge_strategies"];

export interface ParameterOptions {
  /** Files of values. */
  readonly parameters?: readonly string[];
  /** Each is `name=value`. */
  readonly parameter?: readonly string[];
}

/** The values given on the command line. Later ones win, and `-P` beats every file. */
export async function readParameters(options: ParameterOptions, reader: FileReader): Promise<Map<string, Value>> {
  const assignments = (options.parameter ?? []).map(splitAssignment);
  const fromFiles: ValueMap[] = [];
  for (const path of options.parameters ?? []) fromFiles.push(await readParameterFile(path, reader));
  return new Map([...fromFiles.flatMap((values) => [...values]), ...assignments]);
}

function splitAssignment(text: string): [string, Value] {
  const equals = text.indexOf("=");
  // The text is not quoted back: it may be a password.
  if (equals < 1) throw new Failure("-P takes NAME=VALUE, as in -P flavor=m1.small.", EXIT.usage);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

async function readParameterFile(path: string, reader: FileReader): Promise<ValueMap> {
  const { value, at } = await readMapFile(path, reader);
  const misplaced = ENVIRONMENT_SECTIONS.find((section) => value.has(section));
  if (misplaced) {
    const message = `"${misplaced}" belongs in an environment. Pass this file with -e.`;
    throw new FileFailure({ severity: "error", code: "NotParameters", message, ...at.child(misplaced).position() });
  }
  if (value.size !== 1 || !value.has("parameters")) return value;
  const section = value.get("parameters") ?? EMPTY_MAP;
  return isMap(section) ? section : value;
}
