import type { Document } from "../../template/document.ts";
import type { ValueMap } from "../../template/value.ts";
import { asMap, asOptionalMap, checkKeys, field, hint, warnOfKeys } from "../shape.ts";
import type { Hierarchy } from "../typed/hierarchy.ts";
import { entriesOf, within } from "../typed/lists.ts";
import { readArtifacts } from "./artifacts.ts";
import { assignInterfaces } from "./interfaces.ts";
import { type EntityType, type FileScope, type NodeType, type RelationshipType, warnIgnored } from "./scope.ts";
import { type Assignment, readEntity } from "./slots.ts";
import type { Entity, Node } from "./topology.ts";

/** Its bodies are that of the template that it copies, if any, and its own. */
export interface Template<T extends EntityType> extends Assignment {
  readonly type: T;
}

/** Undefined for a template whose fault has been reported. */
export type Templates<T> = ReadonlyMap<string, T | undefined>;

/** A node whose requirements are yet to be matched. */
export interface NodeTemplate extends Template<NodeType> {
  readonly node: Omit<Node, "relationships" | "dangling">;
}

export const ENTITY_KEYS = ["type", "description", "metadata", "properties", "attributes", "interfaces"];
const RELATIONSHIP_KEYS = [...ENTITY_KEYS, "copy"];
const IDLE_NODE_KEYS = ["directives", "node_filter"];
const NODE_KEYS = [...RELATIONSHIP_KEYS, "requirements", "capabilities", "artifacts", ...IDLE_NODE_KEYS];

export function readNodeTemplates(section: Document, scope: FileScope): Templates<NodeTemplate> {
  const templates = readTemplates(section, "node", NODE_KEYS, scope.types.node, scope);
  return new Map(Array.from(templates, ([name, template]) => [name, template && readNode(template, scope)]));
}

export function readRelationshipTemplates(section: Document, scope: FileScope): Templates<Template<RelationshipType>> {
  const templates = readTemplates(section, "relationship", RELATIONSHIP_KEYS, scope.types.relationship, scope);
  for (const template of templates.values()) if (template) readEntity(template, scope);
  return templates;
}

function readTemplates<T extends EntityType>(
  section: Document,
  kind: string,
  keys: readonly string[],
  types: Hierarchy<T>,
  scope: FileScope,
): Templates<Template<T>> {
  const { problems } = scope;
  const subjectOf = (name: string): string => `The ${kind} template "${name}"`;
  const written = entriesOf(section, `The section "${kind}_templates"`, problems);
  const all = new Map(written.map(([name, body]) => [name, asMap(body, subjectOf(name), problems)]));
  const read = (name: string, body: Document<ValueMap>): Template<T> | undefined => {
    const subject = subjectOf(name);
    checkKeys(body, keys, subject, problems);
    const bodies = withOriginal(body, all, subject, scope);
    if (!bodies) return undefined;
    const reference = field(bodies.findLast(({ value }) => value.has("type")) ?? body, "type");
    const type = types.find(reference, subject, scope);
    return type && { name, subject, written: String(reference.value), type, bodies, at: body.at, missing: "error" };
  };
  return new Map(Array.from(all, ([name, body]) => [name, body && read(name, body)]));
}

function withOriginal(
  body: Document<ValueMap>,
  all: Templates<Document<ValueMap>>,
  subject: string,
  { problems }: FileScope,
): Document<ValueMap>[] | undefined {
  const { value, at } = field(body, "copy");
  if (value === null) return [body];
  const original = typeof value === "string" ? all.get(value) : undefined;
  if (original && !original.value.has("copy")) return [original, body];
  const fault = original ? "which is itself a copy." : `which does not exist.${hint(value, all.keys(), problems)}`;
  problems.error("InvalidCopy", `${subject} copies "${String(value)}", ${fault}`, at);
  return undefined;
}

function readNode(template: Template<NodeType>, scope: FileScope): NodeTemplate {
  const { subject, type, bodies } = template;
  let { artifacts } = type;
  for (const body of bodies) {
    artifacts = readArtifacts(field(body, "artifacts"), artifacts, subject, scope);
    for (const key of IDLE_NODE_KEYS) {
      if (body.value.has(key)) warnIgnored(`The key "${key}" of ${within(subject)}`, body.at.child(key), scope);
    }
  }
  const [capabilities, interfaces] = [readCapabilities(template, scope), assignInterfaces(template, scope)];
  return { ...template, node: { ...readEntity(template, scope), capabilities, interfaces, artifacts } };
}

function readCapabilities(template: Template<NodeType>, scope: FileScope): Map<string, Entity> {
  const { problems } = scope;
  const { capabilities } = template.type;
  const of = `of ${within(template.subject)}`;
  const assigned = new Map<string, Document<ValueMap>[]>();
  for (const owner of template.bodies) {
    for (const [name, written] of entriesOf(field(owner, "capabilities"), `The capabilities ${of}`, problems)) {
      const subject = `The capability "${name}" ${of}`;
      if (capabilities.has(name)) {
        const body = asOptionalMap(written, subject, problems);
        warnOfKeys(body, ["properties", "attributes", "occurrences"], subject, problems, (key) =>
          capabilities.get(name)?.properties.has(key) ? ' Move it under "properties".' : undefined,
        );
        if (body.value.has("occurrences")) warnIgnored(`The key "occurrences" of ${within(subject)}`, body.at, scope);
        assigned.set(name, [...(assigned.get(name) ?? []), body]);
      } else {
        const advice = hint(name, capabilities.keys(), problems);
        problems.error("UnknownCapability", `${subject} is not declared by ${template.written}.${advice}`, written.at);
      }
    }
  }
  return new Map(
    Array.from(capabilities, ([name, type]) => {
      const bodies = assigned.get(name) ?? [];
      const at = bodies.at(-1)?.at ?? template.at;
      // A capability that the template leaves alone may never be used, so it need not be complete.
      const missing = bodies.some(({ value }) => value.has("properties")) ? "error" : undefined;
      const subject = `The capability "${name}" ${of}`;
      return [name, readEntity({ name, subject, written: type.name, type, bodies, at, missing }, scope)];
    }),
  );
}
