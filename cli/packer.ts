import { dirname, isAbsolute, posix, relative, resolve, sep } from "node:path";
import type { Bundle } from "../shared/template/bundle.ts";
import { Problems } from "../shared/template/diagnostics.ts";
import { readDocument } from "../shared/template/document.ts";
import { stringifyJson } from "../shared/template/json.ts";
import { pack, type WantedFile } from "../shared/template/pack.ts";
import { EMPTY_MAP, isMap, type ValueMap } from "../shared/template/value.ts";
import type { Source, Sources } from "./diagnostic-report.ts";
import { FileReader } from "./files.ts";
import { type ParameterOptions, readParameters } from "./parameters.ts";

const OVERRIDES_KEY = "(command line)";

export interface PackOptions extends ParameterOptions {
  readonly environment?: readonly string[];
}

export interface Packed {
  readonly bundle: Bundle;
  readonly sources: Sources;
}

/** Reads a template, its environments and all that they name. */
export async function packFromDisk(file: string, options: PackOptions): Promise<Packed> {
  const reader = new FileReader();
  const parameters = await readParameters(options, reader);
  const { templateName, environmentFiles, sources } = await readSources(file, options.environment ?? [], reader);
  const files = new Map([...sources].map(([key, { text }]) => [key, text]));
  const template = files.get(templateName) ?? "";
  files.delete(templateName);
  const bundle = { template, templateName, files, environment: EMPTY_MAP, environmentFiles, parameters };
  return { bundle: withParametersLast(bundle), sources };
}

async function readSources(
  file: string,
  environments: readonly string[],
  reader: FileReader,
): Promise<Pick<Bundle, "templateName" | "environmentFiles"> & { sources: Sources }> {
  // Until every file is known, keys start from the template's folder.
  const folder = dirname(resolve(file));
  const keyOf = (path: string): string => relative(folder, path).split(sep).join("/");
  const given = new Map([file, ...environments].map((path) => [keyOf(path), path]));
  const pathOf = (key: string): string =>
    given.get(key) ??
    (isAbsolute(file) || isAbsolute(key) ? resolve(folder, key) : relative(".", resolve(folder, key)));
  const roots: WantedFile[] = [
    { key: keyOf(file), role: "template" },
    ...environments.map((path) => ({ key: keyOf(path), role: "environment" as const })),
  ];
  const texts = await pack(roots, (key) =>
    given.has(key) ? reader.read(pathOf(key)) : reader.readIfPresent(pathOf(key)),
  );

  const prefix = pathFromCommonRoot(folder, texts.keys());
  const finalKey = (key: string): string => (posix.isAbsolute(key) ? key : posix.join(prefix, key));
  return {
    templateName: finalKey(keyOf(file)),
    environmentFiles: environments.map((path) => finalKey(keyOf(path))),
    sources: new Map<string, Source>([...texts].map(([key, text]) => [finalKey(key), { path: pathOf(key), text }])),
  };
}

/** The way down to `folder` from the highest folder that any of the keys climbs to. */
function pathFromCommonRoot(folder: string, keys: Iterable<string>): string {
  let levels = 0;
  for (const key of keys) levels = Math.max(levels, posix.normalize(key).split("/").lastIndexOf("..") + 1);
  return relative(resolve(folder, "../".repeat(levels)), folder)
    .split(sep)
    .join("/");
}

/** The server merges environment files over `parameters`, so a value that must beat one goes in a last such file. */
function withParametersLast(bundle: Bundle): Bundle {
  if (bundle.parameters.size === 0) return bundle;
  const sections = bundle.environmentFiles.map((key) => parametersIn(bundle.files.get(key) ?? "", key));
  const overrides = new Map([...bundle.parameters].filter(([name]) => sections.some((section) => section.has(name))));
  if (overrides.size === 0) return bundle;
  return {
    ...bundle,
    parameters: new Map([...bundle.parameters].filter(([name]) => !overrides.has(name))),
    files: new Map([...bundle.files, [OVERRIDES_KEY, stringifyJson({ parameters: overrides }, 2)]]),
    environmentFiles: [...bundle.environmentFiles, OVERRIDES_KEY],
  };
}

function parametersIn(environment: string | ValueMap, key: string): ValueMap {
  const document = readDocument(environment, key, new Problems())?.value;
  const section = isMap(document) ? document.get("parameters") : undefined;
  return isMap(section) ? section : EMPTY_MAP;
}
