import { posix } from "node:path";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import { builtinImport } from "./builtin/index.ts";
import { splitNamespace } from "./imports.ts";

/** What these hold is the name of a packaged file, whatever it looks like. */
export const FILE_KEYS = [
  "implementation",
  "script_path",
  "template",
  "template_file",
  "resource_path",
  "resource_name",
  "payload_raw",
  "blueprint_archive",
];
/** These hold prose, or the name of a file in some other package. */
const NOT_FILE_KEYS = ["imports", "description", "main_file_name", "type", "derived_from"];

const LONGEST_NAME = 1024;
const PATH = /^(?:\.\/)?[\p{L}\p{N}_][^\s:]*$/u;
/** How a script or a REST template names a file: after one of these words, and perhaps some options. */
const MENTION =
  /(?:(?:download|get)[-_]resource(?:[-_]and[-_]render)?|payload_raw|raw_payload)["']?[\s:(=]{1,20}(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"')},;]+))/g;
const FILES_SECTION = /(?:files_raw|raw_files)["']?\s{0,20}:(.{0,2000})/gs;

/** The files that a blueprint imports, without their namespaces. */
export function importedNames(document: ValueMap): string[] {
  const imports = document.get("imports");
  return (isList(imports) ? imports : [])
    .flatMap((line) => (isMap(line) ? [...line.keys()] : typeof line === "string" ? line : []))
    .map((line) => splitNamespace(line).name)
    .filter((name) => !builtinImport(name) && !/^(?:plugin|blueprint):/.test(name));
}

/**
 * Whatever in a value could name a packaged file. Cloudify uploads a blueprint's whole folder, and a name can reach an
 * operation through any input or property, so every path within that folder counts.
 */
export function packagedNames(value: Value, key = ""): string[] {
  if (NOT_FILE_KEYS.includes(key)) return [];
  if (isList(value)) return value.flatMap((item) => packagedNames(item, key));
  if (isMap(value)) {
    // An operation's name is followed by its implementation.
    const inOperation = (name: string): string => (key === "interface" ? "implementation" : name);
    return [...value].flatMap(([name, item]) =>
      packagedNames(item, key.endsWith("interfaces") ? "interface" : inOperation(name)),
    );
  }
  if (typeof value !== "string") return [];
  if (value.includes("\n")) return namesInResource(value);
  return isPathLike(value) || (FILE_KEYS.includes(key) && isRelative(value)) ? [value] : [];
}

/** The packaged files that a script or a REST template asks for by a name that is written out. */
export function namesInResource(text: string): string[] {
  const single = Array.from(text.matchAll(MENTION), ([, ...names]) => names.find(Boolean) ?? "");
  const listed = Array.from(text.matchAll(FILES_SECTION), ([, section = ""]) => section.split(/[\s"',:{}[\]]+/));
  return [...new Set([...single.filter(isInside), ...listed.flat().filter(isPathLike)])];
}

export function isPathLike(text: string): boolean {
  return isInside(text) && PATH.test(text) && /[./]/.test(text);
}

function isRelative(text: string): boolean {
  return text !== "" && text.length <= LONGEST_NAME && !posix.isAbsolute(text) && !text.includes("://");
}

function isInside(text: string): boolean {
  return isRelative(text) && !text.split("/").includes("..");
}
