import type { Program } from "../template/blueprint.ts";
import type { Bundle } from "../template/bundle.ts";
import type { Problems } from "../template/diagnostics.ts";
import { type Document, refuseUnknowns } from "../template/document.ts";
import type { ValueMap } from "../template/value.ts";
import { compileCloudify } from "./cloudify/program.ts";
import { isCloudify } from "./cloudify/versions.ts";
import { VERSION_KEYS } from "./heat/all-versions.ts";
import { compileHeat } from "./heat/program.ts";
import { hint, readMapDocument } from "./shape.ts";
import { compileTosca } from "./tosca/program.ts";

interface Dialect {
  /** The top-level key that marks a template as this dialect's. */
  readonly key: string;
  compile(entry: Document<ValueMap>, bundle: Bundle, problems: Problems): Program | undefined;
}

const DIALECTS: readonly Dialect[] = [
  ...VERSION_KEYS.map((key) => ({ key, compile: compileHeat })),
  {
    key: "tosca_definitions_version",
    compile: (entry, ...rest) => (isCloudify(entry.value) ? compileCloudify : compileTosca)(entry, ...rest),
  },
];

/** Undefined, with the reason reported, if the entry template cannot be read at all. */
export function compile(bundle: Bundle, problems: Problems): Program | undefined {
  const entry = readMapDocument(bundle.template, bundle.templateName, "A template", problems);
  if (!entry || refuseUnknowns({ value: bundle.parameters, at: entry.at }, problems)) return undefined;
  const dialect = DIALECTS.find(({ key }) => entry.value.has(key));
  if (dialect) return dialect.compile(entry, bundle, problems);
  const keys = DIALECTS.map(({ key }) => key);
  const misspelt = [...entry.value.keys()].slice(0, 50).find((key) => hint(key, keys, problems));
  const advice = misspelt === undefined ? "" : ` Is "${misspelt}" misspelt?`;
  const message = `The template format version was not found. Hearth reads templates with one of ${keys.join(", ")}.${advice}`;
  problems.error("MissingVersion", message, entry.at.child(misspelt ?? ""));
  return undefined;
}
