import type { Blueprint, Inputs, Template } from "../../template/blueprint.ts";
import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { isTruthy, type ValueMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, fields, hint, unsupported } from "../shape.ts";
import { bindParameters, PSEUDO_PARAMETERS } from "./binding.ts";
import type { Context } from "./context.ts";
import type { Origin } from "./functions/definition.ts";
import { Linker } from "./linker.ts";
import { linkOutput, parseOutput } from "./outputs.ts";
import { checkParameterGroups } from "./parameter-groups.ts";
import { parseParameter } from "./parameter-schema.ts";
import { linkResource, parseResource } from "./resources.ts";
import { needsVersion, VERSION_KEY, VERSIONS, type Version } from "./versions.ts";

/** Does all the work that does not depend on parameter values. `defaults` are the environment's. */
export function parseTemplate(
  document: Document<ValueMap>,
  origin: Origin,
  defaults: ReadonlyMap<string, Document>,
  problems: Problems,
): Template | undefined {
  const version = readVersion(field(document, VERSION_KEY), problems);
  if (!version) return undefined;
  const context: Context = { version, origin, problems };
  checkSections(document, context);

  const parameters = new Map(
    section(document, "parameters", problems).map(([name, written]) => [
      name,
      parseParameter(name, written, defaults.get(name), context),
    ]),
  );
  const parameterNames = new Set([...parameters.keys(), ...PSEUDO_PARAMETERS.keys()]);
  checkParameterGroups(field(document, "parameter_groups"), parameterNames, problems);
  const resources = section(document, "resources", problems).map(([name, one]) => parseResource(name, one, context));
  const outputs = section(document, "outputs", problems).map(([name, one]) => parseOutput(name, one, context));
  const resourceNames = new Set(resources.map(({ name }) => name));
  const hidden = [...parameters.values()].filter((parameter) => parameter.hidden).map(({ name }) => name);

  const instantiate = (inputs: Inputs, problems: Problems): Blueprint => {
    const values = bindParameters(parameters, inputs, document.at.child("parameters"), problems);
    const secret = new Set([...hidden, ...inputs.secret]);
    const linker = new Linker({ parameters: values, secret, resources: resourceNames, origin }, problems);
    return {
      parameters: values,
      resources: new Map(resources.map((resource) => [resource.name, linkResource(resource, version, linker)])),
      outputs: outputs.map((output) => linkOutput(output, linker)),
      needsZones: false,
    };
  };

  return {
    dialect: "hot",
    file: origin.file,
    at: document.at,
    source: document.value,
    description: toText(document.value.get("description") || "No description"),
    parameters,
    outputNames: outputs.map(({ name }) => name),
    instantiate,
  };
}

function readVersion({ value, at }: Document, problems: Problems): Version | undefined {
  const version = VERSIONS.get(toText(value));
  if (version) return version;
  const advice = hint(value, VERSIONS.keys(), problems) || ` Use one of: ${[...VERSIONS.keys()].join(", ")}.`;
  if (value === null) problems.error("MissingVersion", `The template has no ${VERSION_KEY}.${advice}`, at);
  else problems.error("UnknownVersion", `There is no ${VERSION_KEY} "${toText(value)}".${advice}`, at);
  return undefined;
}

function checkSections(document: Document<ValueMap>, { version, problems }: Context): void {
  checkKeys(document, version.sections, "The template", problems, (key) => needsVersion("sections", key));
  const conditions = field(document, "conditions");
  if (version.sections.includes("conditions") && isTruthy(conditions.value)) {
    unsupported("The conditions section", conditions.at, problems);
  }
}

/** Heat takes any empty value for an empty section. */
function section(document: Document<ValueMap>, name: string, problems: Problems): [string, Document][] {
  const written = field(document, name);
  return isTruthy(written.value) ? fields(asOptionalMap(written, `The ${name} section`, problems)) : [];
}
