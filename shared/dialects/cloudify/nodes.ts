import type { Problems, Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { sortByDependency } from "../../template/graph.ts";
import type { ValueMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, hint } from "../shape.ts";
import type { Derived } from "../typed/hierarchy.ts";
import { itemsOf, textOf, within } from "../typed/lists.ts";
import type { Definitions } from "../typed/model.ts";
import { isCall } from "./calls.ts";
import type { Catalogue, FileScope } from "./catalogue.ts";
import { conformFields } from "./conform.ts";
import { type Counts, readNodeCounts } from "./counts.ts";
import { NAMESPACE_MARK } from "./imports.ts";
import { mergeOperations, NO_OPERATIONS, type Operations } from "./operations.ts";
import type { Entry } from "./sections.ts";

interface Entity {
  readonly at: Site;
  /** Its type and that type's ancestors, without namespaces. Empty if the type is faulty. */
  readonly types: readonly string[];
  readonly properties: ReadonlyMap<string, Document>;
}

export interface Relationship extends Entity {
  readonly target: string;
  readonly operations: Readonly<Record<"source" | "target", Operations>>;
}

export interface Node extends Entity {
  readonly name: string;
  readonly type: string;
  readonly operations: Operations;
  readonly relationships: readonly Relationship[];
  readonly container: string | undefined;
  readonly counts: Counts;
}

export type Nodes = ReadonlyMap<string, Node>;

const NODE_KEYS = ["type", "description", "properties", "interfaces", "relationships", "instances", "capabilities"];
const RELATIONSHIP_KEYS = ["type", "target", "properties", "source_interfaces", "target_interfaces"];

export function readNodes(entries: ReadonlyMap<string, Entry>, catalogue: Catalogue): Nodes {
  return new Map(Array.from(entries, ([name, entry]) => [name, readNode(name, entry, entries, catalogue)]));
}

/** The names of the nodes, each after its targets. Undefined, with the reason reported, if there is no such order. */
export function orderNodes(nodes: Nodes, problems: Problems): readonly string[] | undefined {
  const targets = new Map(Array.from(nodes, ([name, node]) => [name, node.relationships.map(({ target }) => target)]));
  const { order, cycles } = sortByDependency(nodes.keys(), (name) => targets.get(name) ?? []);
  for (const [first = "", ...rest] of cycles) {
    const chain = [first, ...rest, first].map((name) => `"${name}"`).join(" needs ");
    const message = `These nodes form a cycle, so none can be installed first: ${chain}. Remove one of the relationships.`;
    const at = nodes.get(first)?.at;
    if (at) problems.error("DependencyCycle", message, at);
  }
  return cycles.length > 0 ? undefined : order;
}

function readNode(name: string, entry: Entry, all: ReadonlyMap<string, Entry>, catalogue: Catalogue): Node {
  const scope = catalogue.scopeOf(entry.file);
  const { problems } = scope;
  const subject = `The node "${name}"`;
  const body = asOptionalMap(entry, subject, problems);
  checkKeys(body, NODE_KEYS, subject, problems);
  const type = catalogue.nodes.find(field(body, "type"), subject, scope);
  const relationships = [entry, ...entry.extensions].flatMap((part) => {
    const section = field(asOptionalMap(part, subject, problems), "relationships");
    return itemsOf(section, `The relationships of ${within(subject)}`, problems).flatMap(
      (item) => readRelationship(item, name, all, catalogue, catalogue.scopeOf(part.file)) ?? [],
    );
  });
  const [first, second] = relationships.filter(({ types }) => types.includes("cloudify.relationships.contained_in"));
  if (first && second) {
    const message = `${subject} is contained in both "${first.target}" and "${second.target}". It can be in only one.`;
    problems.error("SeveralContainers", message, second.at);
  }
  return {
    ...readEntity(body, type, subject, scope),
    name,
    type: type?.name ?? "",
    operations: mergeOperations(field(body, "interfaces"), type?.operations ?? NO_OPERATIONS, subject, scope),
    relationships,
    container: first?.target,
    counts: readNodeCounts(body, subject, scope),
  };
}

function readRelationship(
  written: Document,
  source: string,
  nodes: ReadonlyMap<string, Entry>,
  catalogue: Catalogue,
  scope: FileScope,
): Relationship | undefined {
  const { problems } = scope;
  const subject = `A relationship of the node "${source}"`;
  const body = asOptionalMap(written, subject, problems);
  checkKeys(body, RELATIONSHIP_KEYS, subject, problems);
  const type = catalogue.relationships.find(field(body, "type"), subject, scope);
  const named = textOf(field(body, "target"), `The target of ${within(subject)}`, problems);
  const target = named && scope.file.prefix + named.value;
  if (target === undefined || target === source || !nodes.has(target)) {
    const missing = `has the target "${target}", but there is no such node.${hint(target ?? "", nodes.keys(), problems)}`;
    const fault =
      target === undefined ? "needs a target." : target === source ? "has that node as its target." : missing;
    problems.error("UnknownNode", `${subject} ${fault}`, body.at.child("target"));
    return undefined;
  }
  const entity = readEntity(body, type, subject, scope);
  const { value = "all_to_all", at = body.at } = entity.properties.get("connection_type") ?? {};
  if (value !== "all_to_all" && value !== "all_to_one" && !isCall(value)) {
    problems.error("InvalidValue", `The connection_type of ${within(subject)} must be all_to_all or all_to_one.`, at);
  }
  const side = (end: "source" | "target"): Operations =>
    mergeOperations(field(body, `${end}_interfaces`), type?.[end] ?? NO_OPERATIONS, subject, scope);
  return { ...entity, target, operations: { source: side("source"), target: side("target") } };
}

function readEntity(
  body: Document<ValueMap>,
  type: (Derived & { readonly properties: Definitions }) | undefined,
  owner: string,
  scope: FileScope,
): Entity {
  const given = asOptionalMap(field(body, "properties"), `The properties of ${within(owner)}`, scope.problems);
  return {
    at: body.at,
    types: type?.lineage.map((name) => name.split(NAMESPACE_MARK).at(-1) ?? name) ?? [],
    properties: type ? conformFields(given, type.properties, { owner, scope }) : new Map(),
  };
}
