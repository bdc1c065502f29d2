import { Problems } from "../template/diagnostics.ts";
import { readDocument } from "../template/document.ts";
import { isList, isMap, type Value, type ValueMap } from "../template/value.ts";
import { CFN_VERSIONS } from "./cfn/versions.ts";
import { namesTemplate, registryBase, resolveKey } from "./files.ts";

export interface FileReference {
  /** Resolved against the key of the file that names it. An absolute path or a URL is left as written. */
  readonly key: string;
  readonly role: "template" | "data";
}

type Found = (name: string, role: FileReference["role"]) => void;

/** The files that a document names, each once. None if it cannot be read, which compiling it will explain. */
export function referencedFiles(text: string, key: string, role: "template" | "environment"): FileReference[] {
  const document = readDocument(text, key, new Problems())?.value;
  if (!isMap(document)) return [];
  const references = new Map<string, FileReference>();
  const registry = document.get("resource_registry") ?? null;
  const base = role === "environment" && isMap(registry) ? registryBase(registry, key) : key;
  const found: Found = (name, role) => {
    const resolved = resolveKey(name, base);
    if (references.get(resolved)?.role !== "template") references.set(resolved, { key: resolved, role });
  };
  if (role === "template") searchTemplate(document, typeKeys(document), found);
  else searchRegistry(registry, found);
  return [...references.values()];
}

/** A CFN template has HOT's key too, in the definition of a group's members. */
function typeKeys(template: ValueMap): readonly string[] {
  return CFN_VERSIONS.some(({ key }) => template.has(key)) ? ["Type", "type"] : ["type"];
}

function searchTemplate(value: Value, typeKeys: readonly string[], found: Found): void {
  if (isList(value)) for (const item of value) searchTemplate(item, typeKeys, found);
  if (!isMap(value)) return;
  for (const [key, item] of value) {
    if (typeof item !== "string") searchTemplate(item, typeKeys, found);
    else if (key === "get_file" && value.size === 1) found(item, "data");
    else if (typeKeys.includes(key) && namesTemplate(item)) found(item, "template");
  }
}

function searchRegistry(value: Value, found: Found): void {
  if (typeof value === "string" && namesTemplate(value)) found(value, "template");
  if (isMap(value)) for (const item of value.values()) searchRegistry(item, found);
}
