import { stringifyJson } from "../../shared/template/json.ts";
import { run } from "../dialects/harness.ts";

export const head = (minor = 5, ...imports) =>
  `tosca_definitions_version: cloudify_dsl_1_${minor}\nimports: ${JSON.stringify(["cloudify/types/types.yaml", ...imports])}\n`;

/** A late call comes out as `{"late get_secret": [...]}`. */
const plain = (value) => JSON.parse(stringifyJson(value).replaceAll(/\uFFFF|\\uffff/gi, "late "));

/** Compiles and instantiates a blueprint whose first two lines are written for it. */
export function lowered(body, { minor = 5, imports = [], ...options } = {}) {
  const result = run(head(minor, ...imports) + body, options);
  const resource = (name) => result.blueprint.resources.get(name);
  return {
    ...result,
    resource,
    node: (name) => plain(resource(name).properties.value),
    codes: result.problems.all.map(({ code }) => code),
    hidden: [...(result.program?.template.parameters.values() ?? [])]
      .filter((one) => one.hidden)
      .map(({ name }) => name),
  };
}

export const ROOT = "type: cloudify.nodes.Root";
/** A node type that takes anything under `a`, `b` and `password`. */
export const BAG = `node_types:
  Bag: {derived_from: cloudify.nodes.Root, properties: {a: {default: 0}, b: {default: 0}, password: {default: ""}}}
`;
export const link = (kind, target, rest = "") => `{type: cloudify.relationships.${kind}, target: ${target}, ${rest}}`;
