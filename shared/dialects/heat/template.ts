import type { Blueprint, Inputs, Template } from "../../template/blueprint.ts";
import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { EMPTY_MAP, isList, isTruthy, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, fields } from "../shape.ts";
import { readVersion } from "./all-versions.ts";
import { bindParameters } from "./binding.ts";
import type { Context } from "./context.ts";
import type { Origin } from "./functions/definition.ts";
import { Linker } from "./linker.ts";
import { linkOutput, parseOutput } from "./outputs.ts";
import { checkParameterGroups } from "./parameter-groups.ts";
import { parseParameter } from "./parameter-schema.ts";
import { parseResource } from "./resource-shape.ts";
import { linkResources } from "./resources.ts";
import type { Version } from "./version-table.ts";

/** Reads a HOT or CFN template as far as it can without parameter values. `defaults` are the environment's. */
export function parseTemplate(
  document: Document<ValueMap>,
  origin: Origin,
  defaults: ReadonlyMap<string, Document>,
  problems: Problems,
): Template | undefined {
  const version = readVersion(document, problems);
  if (!version) return undefined;
  const { dialect } = version;
  const sections = readSections(document, version, problems);
  const resourceNames = new Set(sections.resources.value.keys());
  const mappings = field(document, "Mappings").value;
  const context: Context = { version, origin, resourceNames, mappings, problems };

  const parameters = new Map(
    fields(sections.parameters).map(([name, one]) => [name, parseParameter(name, one, defaults.get(name), context)]),
  );
  const groups = field(document, "parameter_groups");
  checkParameterGroups(groups, new Set([...parameters.keys(), ...dialect.pseudoParameters.keys()]), problems);
  const conditions = new Map(fields(sections.conditions));
  const resources = fields(sections.resources).map(([name, one]) => parseResource(name, one, context));
  const outputs = fields(sections.outputs).map(([name, one]) => parseOutput(name, one, context));
  const hidden = [...parameters.values()].filter((parameter) => parameter.hidden).map(({ name }) => name);

  const instantiate = (inputs: Inputs, problems: Problems): Blueprint => {
    const here = { ...context, problems };
    const values = bindParameters(parameters, inputs, sections.parameters.at, here);
    const secret = new Set([...hidden, ...inputs.secret]);
    const linker = new Linker(here, { parameters: values, secret, conditions, disabled: new Set() });
    linker.conditions.checkDefinitions();
    return {
      parameters: values,
      resources: linkResources(resources, linker),
      outputs: outputs.map((output) => linkOutput(output, linker)),
      needsZones: linker.needsZones,
    };
  };

  return {
    dialect: dialect.name,
    file: origin.file,
    at: document.at,
    source: document.value,
    description: toText(document.value.get(dialect.spell("description")) || "No description"),
    parameters,
    parameterGroups: isList(groups.value) ? groups.value : [],
    outputNames: outputs.map(({ name }) => name),
    instantiate,
  };
}

type Section = "parameters" | "conditions" | "resources" | "outputs";

function readSections(
  document: Document<ValueMap>,
  version: Version,
  problems: Problems,
): Record<Section, Document<ValueMap>> {
  const { spell } = version.dialect;
  const isTidy = checkKeys(document, version.sections, "The template", problems, (key) =>
    version.needed("sections", key),
  );
  const read = (section: Section): Document<ValueMap> => {
    const key = spell(section);
    const written = field(document, key);
    // Heat takes any empty value for an empty section, except for conditions.
    const isThere = section === "conditions" ? document.value.has(key) : isTruthy(written.value);
    const map = isThere && version.sections.includes(key) ? asMap(written, `The ${key} section`, problems) : undefined;
    return map ?? { value: EMPTY_MAP, at: written.at };
  };
  const [resources, outputs] = [spell("resources"), spell("outputs")];
  if (isTidy && !isTruthy(field(document, resources).value) && !isTruthy(field(document, outputs).value)) {
    const message = `The template has no ${resources} and no ${outputs}, so its stack is empty. Check the indentation.`;
    problems.warn("EmptyTemplate", message, document.at);
  }
  return {
    parameters: read("parameters"),
    conditions: read("conditions"),
    resources: read("resources"),
    outputs: read("outputs"),
  };
}
