import { posix } from "node:path";
import { Problems } from "../../template/diagnostics.ts";
import { readDocument } from "../../template/document.ts";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import { splitAtArrow } from "./arrow.ts";

const NOT_OPERATIONS = ["type", "derived_from", "version", "description", "metadata", "inputs"];
/** Sections that hold an author's data, where a key may be anything. */
const DATA_SECTIONS = ["properties", "attributes", "inputs", "outputs", "metadata"];

/** The files that a TOSCA document imports, as written. */
export function importedNames(document: ValueMap): string[] {
  return entriesOf(document.get("imports")).flatMap((entry) =>
    isMap(entry) && !entry.has("file") ? entriesOf(entry).flatMap(fileOf) : fileOf(entry),
  );
}

/** Its scripts, their dependencies and key files, and its artifacts. An absolute path is not part of a package. */
export function packagedNames(document: ValueMap): string[] {
  return search(document).filter((name) => !posix.isAbsolute(name));
}

function search(value: Value): string[] {
  if (!isMap(value)) return entriesOf(value).flatMap(search);
  return [...value].flatMap(([key, item]) => {
    if (key === "interfaces" || key === "interface_types") return entriesOf(item).flatMap(inInterface);
    if (key === "artifacts") return entriesOf(item).flatMap(fileOf);
    return DATA_SECTIONS.includes(key) ? [] : search(item);
  });
}

function inInterface(value: Value): string[] {
  return (isMap(value) ? [...value] : []).flatMap(([key, item]) => {
    if (key === "operations") return entriesOf(item).flatMap(inOperation);
    return NOT_OPERATIONS.includes(key) ? [] : inOperation(item);
  });
}

function inOperation(operation: Value): string[] {
  const implementation = isMap(operation) ? (operation.get("implementation") ?? null) : operation;
  const entries = isMap(implementation)
    ? [implementation.get("primary") ?? null, ...entriesOf(implementation.get("dependencies"))]
    : [implementation];
  return entries.flatMap(fileOf).flatMap((text) => {
    const { left, right } = splitAtArrow(text);
    if (right === undefined) return left;
    if (left !== "ssh.key_filename" && left !== "ssh") return [];
    const value = readDocument(right, "", new Problems())?.value;
    const name = isMap(value) ? value.get("key_filename") : value;
    return typeof name === "string" ? name : [];
  });
}

function fileOf(value: Value): string[] {
  const name = isMap(value) ? value.get("file") : value;
  return typeof name === "string" ? [name] : [];
}

function entriesOf(value: Value | undefined): Value[] {
  return isList(value) || isMap(value) ? [...value.values()] : [];
}
