import type { Document } from "../../template/document.ts";
import { isList, isMap, type ValueMap } from "../../template/value.ts";
import { asMap, checkKeys, field, hint } from "../shape.ts";
import { entriesOf } from "../typed/lists.ts";
import { type FileScope, forgiving, warnIgnored } from "./scope.ts";

const SUBJECT = 'The section "substitution_mappings"';
const KEYS = [
  "node_type",
  "substitution_filter",
  "properties",
  "attributes",
  "capabilities",
  "requirements",
  "interfaces",
];

/** Checks that a topology could stand in for the node type that it names. */
export function checkSubstitution(topology: Document<ValueMap>, scope: FileScope): void {
  const section = field(topology, "substitution_mappings");
  const body = section.value === null ? undefined : asMap(section, SUBJECT, scope.problems);
  if (!body) return;
  warnIgnored(SUBJECT, body.at, scope);
  checkKeys(body, KEYS, SUBJECT, scope.problems);
  const type = scope.types.node.find(field(body, "node_type"), SUBJECT, scope);
  if (!type) return;
  const supplied = new Set([...namesIn(topology, "inputs"), ...namesIn(body, "properties")]);
  for (const [name, definition] of type.properties) {
    if (definition.required === false || definition.default || supplied.has(name)) continue;
    const message = `To stand in for ${type.name}, the topology needs an input for its required property "${name}".`;
    scope.problems.error("MissingInput", message, body.at);
  }
  const nodes = new Set(namesIn(topology, "node_templates"));
  const { problems } = forgiving(scope);
  for (const kind of ["capabilities", "requirements"] as const) {
    for (const [name, { value, at }] of entriesOf(field(body, kind), `The mapped ${kind}`, problems)) {
      if (!type[kind].has(name)) {
        const advice = hint(name, type[kind].keys(), problems);
        problems.error("InvalidMapping", `"${name}" is not among the ${kind} of ${type.name}.${advice}`, at);
      }
      const mapping = isMap(value) ? value.get("mapping") : value;
      const [node] = isList(mapping) ? mapping : [];
      if (typeof node !== "string" || nodes.has(node)) continue;
      const message = `"${name}" is mapped to "${node}", which is not a node template.${hint(node, nodes, problems)}`;
      problems.error("UnknownNode", message, at);
    }
  }
}

function namesIn({ value }: Document<ValueMap>, key: string): Iterable<string> {
  const section = value.get(key);
  return isMap(section) ? section.keys() : [];
}
