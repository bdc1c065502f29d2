import { evaluate } from "../../shared/template/expression.ts";
import { stringifyJson } from "../../shared/template/json.ts";
import { run } from "../dialects/harness.ts";

export const HEAD = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

export const plain = (value) => JSON.parse(stringifyJson(value));

/** Compiles a TOSCA template, and evaluates what each node's resource is given. */
export function lowered(body, options = {}) {
  const result = run(HEAD + body, options);
  const scope = { parameter: (name) => result.blueprint.parameters.get(name) };
  const given = (name) => evaluate(result.blueprint.resources.get(name).properties, scope);
  return {
    ...result,
    given,
    node: (name) => plain(given(name)),
    needs: (name) => result.blueprint.resources.get(name).dependsOn,
    verdicts: result.problems.all.map(({ severity, code }) => `${severity} ${code}`),
  };
}
