import { compile } from "../../shared/dialects/compile.ts";
import { Problems } from "../../shared/template/diagnostics.ts";
import { evaluate } from "../../shared/template/expression.ts";
import { stringifyJson } from "../../shared/template/json.ts";
import { toValueMap } from "../../shared/template/value.ts";

/** Compiles and instantiates a template, and evaluates its outputs against resources that describe what was asked. */
export function run(template, options = {}) {
  const { parameters = {}, files = {}, environment = "", environmentFiles = [], templateName = "main.yaml" } = options;
  const problems = new Problems();
  const program = compile(
    {
      template,
      templateName,
      files: new Map(Object.entries(files)),
      environment,
      environmentFiles,
      parameters: parameters instanceof Map ? parameters : toValueMap(parameters),
    },
    problems,
  );
  const blueprint = program?.template.instantiate(
    {
      values: options.values ? toValueMap(options.values) : program.parameters,
      secret: new Set(options.secret),
      partial: options.partial ?? false,
      stack: { id: "stack-id", name: "demo", project: "team", region: "us-east-1" },
    },
    problems,
  );
  const read = [];
  const scope = {
    parameter(name) {
      read.push(name);
      return blueprint.parameters.get(name);
    },
    reference: (resource) => `id of ${resource}`,
    attribute: (resource, name, path) => [resource, name, ...path],
    allAttributes: (resource) => `all of ${resource}`,
    facade: (part) => `the ${part}`,
  };
  const values = new Map(
    blueprint?.outputs.map(({ name, at, value }) => [name, problems.attempt(at, () => evaluate(value, scope))]),
  );
  return {
    program,
    blueprint,
    problems,
    read,
    values,
    outputs: JSON.parse(stringifyJson(values)),
    // Many tests need only parameters, so an empty template is no fault here.
    faults: problems.all.filter(({ code }) => code !== "EmptyTemplate").map(({ code, line }) => `${code}@${line}`),
    messages: problems.all.map(({ message }) => message).join("\n"),
  };
}
