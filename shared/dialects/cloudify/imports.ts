import { LIMITS } from "../../limits.ts";
import type { Bundle } from "../../template/bundle.ts";
import { Problems, type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { siteInParsed } from "../../template/sites.ts";
import { isMap, type ValueMap } from "../../template/value.ts";
import { findFile, missingFile } from "../files.ts";
import { asOptionalMap, field, fields, readMapDocument } from "../shape.ts";
import { itemsOf } from "../typed/lists.ts";
import { builtinImport } from "./builtin/index.ts";
import { prefixCalls } from "./calls.ts";
import { gateOf, readMinorVersion, VERSION_KEY, versionName } from "./versions.ts";

export const NAMESPACE_MARK = "--";

export interface SourceFile {
  readonly key: string;
  /** Its calls name inputs and nodes with the prefix already. */
  readonly body: Document<ValueMap>;
  /** Such as "outer--inner--", or empty. */
  readonly prefix: string;
  readonly isBuiltIn: boolean;
}

export interface Imported {
  /** The entry first, and each file before those that it imports. */
  readonly files: readonly SourceFile[];
  /** What the map form of an import gives its plugin. */
  readonly pluginSettings: readonly Document<ValueMap>[];
}

type Packaged = Pick<Bundle, "files" | "templateName">;

const builtinDocuments = new Map<string, Document<ValueMap> | undefined>();

/** A URL or a plugin's version may hold the mark too, so a namespace has no colon or slash. */
export function splitNamespace(line: string): { readonly namespace: string | undefined; readonly name: string } {
  const namespace = /^([^:/]+)--/.exec(line)?.[1];
  return { namespace, name: namespace === undefined ? line : line.slice(namespace.length + NAMESPACE_MARK.length) };
}

/** Undefined, with the reasons reported, if a file could not be read. */
export function readImports(
  entry: Document<ValueMap>,
  minor: number,
  bundle: Packaged,
  problems: Problems,
): Imported | undefined {
  const files: SourceFile[] = [{ key: bundle.templateName, body: entry, prefix: "", isBuiltIn: false }];
  const pluginSettings: Document<ValueMap>[] = [];
  const seen = new Set<string>();
  const available = new Map([...bundle.files, [bundle.templateName, ""]]);

  const isFirst = (key: string, prefix: string): boolean => {
    if (seen.has(`${prefix} ${key}`)) return false;
    if (seen.add(`${prefix} ${key}`).size <= LIMITS.importedFiles) return true;
    throw new TemplateError("LimitExceeded", `There are more imports than the limit of ${LIMITS.importedFiles}.`);
  };

  const follow = (line: string, at: Site, from: SourceFile): boolean => {
    const { namespace, name } = splitNamespace(line);
    if (namespace?.includes(NAMESPACE_MARK)) throw invalid(`The namespace "${namespace}" cannot hold "--".`);
    const prefix = namespace === undefined ? from.prefix : from.prefix + namespace + NAMESPACE_MARK;
    const builtin = builtinImport(name);
    if (builtin) {
      const { id, text } = builtin;
      if (id === "types" && namespace) throw invalid(`The base types cannot be given the namespace "${namespace}".`);
      const key = `${id} (built in)`;
      if (!builtinDocuments.has(id)) builtinDocuments.set(id, readMapDocument(text, key, "An import", problems));
      const [body, own] = [builtinDocuments.get(id), id === "types" ? "" : prefix];
      if (body && isFirst(key, own)) files.push({ key, body, prefix: own, isBuiltIn: true });
      return body !== undefined;
    }
    const found = findFile(available, name, from.key) ?? findFile(available, name, bundle.templateName);
    if (!found) throw absence(name, namespace, bundle, problems);
    if (found.key === bundle.templateName || !isFirst(found.key, prefix)) return true;
    const body = readMapDocument(found.content, found.key, "An imported file", problems);
    if (!body) return false;
    const stated = body.value.has(VERSION_KEY) ? readMinorVersion(body, problems) : undefined;
    if (stated !== undefined && stated > minor) {
      const versions = `is ${versionName(stated)}, which is later than the blueprint's ${versionName(minor)}`;
      problems.error("NeedsLaterVersion", `The import "${name}" ${versions}. Raise the blueprint's version.`, at);
    }
    const value = prefix ? (prefixCalls(body.value, prefix) as ValueMap) : body.value;
    files.push({ key: found.key, body: { value, at: body.at }, prefix, isBuiltIn: false });
    return true;
  };

  const lineOf = ({ value, at }: Document): string => {
    if (typeof value === "string") return value;
    const [only] = isMap(value) && value.size === 1 ? fields({ value, at }) : [];
    if (!only) throw invalid("An import must be a string, or a map from one plugin to its properties.");
    gateOf(minor, problems)(5, "An import with properties", at);
    pluginSettings.push(asOptionalMap(only[1], `The properties of "${only[0]}"`, problems));
    return only[0];
  };

  let isWhole = true;
  for (const file of files) {
    const lines = new Set<string>();
    for (const item of itemsOf(field(file.body, "imports"), 'The section "imports"', problems)) {
      const isRead = problems.attempt(item.at, () => {
        const line = lineOf(item);
        if (lines.has(line)) throw invalid(`"${line}" is imported twice in this list. Remove one.`);
        lines.add(line);
        return follow(line, item.at, file);
      });
      isWhole &&= isRead === true;
    }
  }
  return isWhole ? { files, pluginSettings } : undefined;
}

/** The names of a blueprint's inputs and its imports', for those who have no use for the rest of it. */
export function inputNames(entry: ValueMap, bundle: Packaged): string[] {
  const body = { value: entry, at: siteInParsed(entry, bundle.templateName) };
  const { files = [{ body, prefix: "" }] } = readImports(body, 0, bundle, new Problems()) ?? {};
  return files.flatMap(({ body, prefix }) => {
    const inputs = body.value.get("inputs");
    return Array.from(isMap(inputs) ? inputs.keys() : [], (name) => prefix + name);
  });
}

function invalid(message: string): TemplateError {
  return new TemplateError("InvalidImport", message);
}

function absence(name: string, namespace: string | undefined, bundle: Packaged, problems: Problems): TemplateError {
  const advice = "Put the file beside the blueprint, and import it by its path.";
  if (name.startsWith("blueprint:")) {
    const fault = namespace === undefined ? "needs a namespace, and it names" : "names";
    return invalid(`The import "${name}" ${fault} an uploaded blueprint, of which Hearth keeps none. ${advice}`);
  }
  if (name.startsWith("plugin:")) {
    const message = `Hearth cannot run "${name}". It has the utilities, AWS and fabric plugins built in, and no others.`;
    return new TemplateError("UnknownPlugin", message);
  }
  if (!name.includes("://")) return missingFile(bundle.files, name, problems);
  return new TemplateError("RemoteFile", `The import "${name}" is a URL, and Hearth downloads nothing. ${advice}`);
}
