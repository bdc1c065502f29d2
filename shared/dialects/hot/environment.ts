import type { Bundle } from "../../template/bundle.ts";
import type { Problems, Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isTruthy, type Value, type ValueMap } from "../../template/value.ts";
import { missingFile } from "../files.ts";
import { asMap, checkKeys, fields, readMapDocument, unsupported, wrongKind } from "../shape.ts";

/** A resource_registry entry. A template file that it names is looked for beside the environment, `file`. */
export interface Mapping {
  readonly target: string;
  readonly file: string;
}

/** The request's parameters and all environments, merged. */
export class Environment {
  readonly parameters = new Map<string, Document>();
  readonly defaults = new Map<string, Document>();
  readonly registry = new Map<string, Mapping>();
  /** Parameters that a file added to others. Heat drops those that the template does not declare. */
  readonly optional = new Set<string>();

  /** As the API shows it. */
  toValue(): ValueMap {
    const values = (section: Map<string, Document>): ValueMap =>
      new Map(Array.from(section, ([name, { value }]) => [name, value]));
    const mappings = Array.from(this.registry, ([type, { target }]) => [type, target] as const);
    return new Map<string, Value>([
      ["parameters", values(this.parameters)],
      ["parameter_defaults", values(this.defaults)],
      ["resource_registry", new Map<string, Value>([...mappings, ["resources", new Map()]])],
      ["encrypted_param_names", []],
      ["event_sinks", []],
    ]);
  }
}

interface Source {
  readonly name: string;
  readonly file: string;
  readonly problems: Problems;
}

const SECTIONS = new Map<string, (section: Document, into: Environment, source: Source) => void>([
  ["parameters", mergeParameters],
  ["parameter_defaults", (section, into, source) => overlay(into.defaults, entries(section, source))],
  ["resource_registry", mergeRegistry],
  ["parameter_merge_strategies", checkStrategies],
  ["encrypted_param_names", ignore("Mark the parameters as hidden instead.")],
  ["event_sinks", ignore("Read the stack's events from the API instead.")],
]);

/** `at` stands for the request, which has no text of its own. */
export function readEnvironment(bundle: Bundle, at: Site, problems: Problems): Environment {
  const environment = new Environment();
  merge(bundle.environment, "environment", environment, problems);
  overlay(
    environment.parameters,
    Array.from(bundle.parameters, ([name, value]) => [name, { value, at }]),
  );
  for (const file of bundle.environmentFiles) {
    const source = bundle.files.get(file);
    if (source !== undefined) merge(source, file, environment, problems);
    else problems.error("MissingFile", missingFile(bundle.files, file, problems).message, at);
  }
  return environment;
}

function merge(source: string | ValueMap, file: string, into: Environment, problems: Problems): void {
  const document = readMapDocument(source, file, "An environment", problems);
  if (!document) return;
  checkKeys(document, [...SECTIONS.keys()], "An environment", problems);
  for (const [name, section] of fields(document)) SECTIONS.get(name)?.(section, into, { name, file, problems });
}

function entries(section: Document, { name, problems }: Source): [string, Document][] {
  const map = asMap(section, `The environment's ${name} section`, problems);
  return map ? fields(map) : [];
}

/** Null counts as absent, so it never hides an earlier value. */
function overlay(values: Map<string, Document>, added: readonly [string, Document][]): void {
  for (const [name, entry] of added) if (entry.value !== null) values.set(name, entry);
}

function mergeParameters(section: Document, into: Environment, source: Source): void {
  const added = entries(section, source);
  if (into.parameters.size > 0) {
    for (const [name] of added) if (!into.parameters.has(name)) into.optional.add(name);
  }
  overlay(into.parameters, added);
}

function mergeRegistry(section: Document, into: Environment, source: Source): void {
  const { file, problems } = source;
  for (const [type, entry] of entries(section, source)) {
    const { value: target, at } = entry;
    if (type === "resources" || type === "base_url") {
      if (isTruthy(target)) unsupported(`"${type}" in resource_registry`, at, problems);
    } else if (typeof target === "string") into.registry.set(type, { target, file });
    else if (target === null) into.registry.delete(type);
    else wrongKind(`The resource_registry entry "${type}"`, "a type or a file name", entry, problems);
  }
}

function checkStrategies(section: Document, _into: Environment, source: Source): void {
  for (const [name, { value, at }] of entries(section, source)) {
    if (value !== "overwrite") unsupported(`Merging "${name}" by parameter_merge_strategies`, at, source.problems);
  }
}

function ignore(advice: string): (section: Document, into: Environment, source: Source) => void {
  return ({ value, at }, _into, { name, problems }) => {
    if (isTruthy(value)) problems.warn("IgnoredKey", `The environment's ${name} has no effect. ${advice}`, at);
  };
}
