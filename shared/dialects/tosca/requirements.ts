import { LIMITS } from "../../limits.ts";
import { type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap, type ValueMap } from "../../template/value.ts";
import { checkKeys, field, hint } from "../shape.ts";
import { namedItemsOf, textOf, within } from "../typed/lists.ts";
import { longForm, readOccurrences } from "./entity-types.ts";
import { assignInterfaces } from "./interfaces.ts";
import { readNodeFilter } from "./node-filter.ts";
import type { CapabilityDefinition, FileScope, RelationshipType, RequirementDefinition } from "./scope.ts";
import { readEntity } from "./slots.ts";
import { ENTITY_KEYS, type NodeTemplate, type Template, type Templates } from "./templates.ts";
import type { Node, Relationship } from "./topology.ts";

const KEYS = ["node", "capability", "relationship", "node_filter", "occurrences", "description"];

/** One requirement of one node, with what its type says of it filled in. */
interface Need {
  readonly source: NodeTemplate;
  readonly subject: string;
  readonly at: Site;
  readonly nodeType: string | undefined;
  readonly capability: string | undefined;
  readonly relationship: Template<RelationshipType>;
  readonly filter: ((node: NodeTemplate) => boolean) | undefined;
}

/** Finds the node and the capability that meet each requirement. */
export class Matcher {
  /** How often each capability of each node has been taken. */
  private readonly uses = new Map<NodeTemplate, Map<string, number>>();
  private candidatesTried = 0;

  constructor(
    private readonly nodes: Templates<NodeTemplate>,
    private readonly relationships: Templates<Template<RelationshipType>>,
    private readonly scope: FileScope,
  ) {}

  match(source: NodeTemplate): Pick<Node, "relationships" | "dangling"> {
    const { problems } = this.scope;
    const body = source.bodies.findLast(({ value }) => value.has("requirements"));
    const subject = `The requirements of ${within(source.subject)}`;
    const written = body ? namedItemsOf(field(body, "requirements"), subject, problems) : [];
    const relationships: Relationship[] = [];
    const dangling: { name: string; at: Site }[] = [];
    const counts = new Map<string, number>();
    this.scope.spend(source.type.requirements.size);
    for (const [name, requirement] of written) {
      counts.set(name, (counts.get(name) ?? 0) + 1);
      const outcome = problems.attempt(requirement.at, () => this.meet(source, name, requirement));
      if (outcome === "dangling") dangling.push({ name, at: requirement.at });
      else if (outcome) relationships.push(outcome);
    }
    for (const [name, definition] of source.type.requirements) {
      const count = counts.get(name) ?? 0;
      const assumed = count === 0 && problems.attempt(source.at, () => this.assumeHost(source, name, definition));
      if (assumed) relationships.push(assumed);
      else this.checkCount(source, name, count, definition);
    }
    return { relationships, dangling };
  }

  private checkCount(source: NodeTemplate, name: string, count: number, { occurrences }: RequirementDefinition): void {
    const { least, most } = occurrences ?? { least: 0, most: 1 };
    if (count >= least && count <= most) return;
    const bound = count < least ? `needs at least ${least}` : `allows at most ${most}`;
    const message = `${source.subject} has ${count} of the requirement "${name}", but ${source.written} ${bound}.`;
    this.scope.problems.warn("WrongOccurrences", message, source.at);
  }

  /** A node that must be hosted, and does not say where, goes on the only node that can take it. */
  private assumeHost(source: NodeTemplate, name: string, definition: RequirementDefinition): Relationship | undefined {
    const isHosting = definition.relationship?.lineage.includes("tosca.relationships.HostedOn");
    if (!isHosting || definition.occurrences?.least === 0) return undefined;
    const need = this.readNeed(source, name, { value: new Map(), at: source.at });
    const [host, another] = need ? this.candidates(need) : [];
    if (!need || !host || another || !host.type.lineage.includes("tosca.nodes.Compute")) return undefined;
    const message = `${source.subject} names no ${name}, so it goes on "${host.name}", the only node that fits.`;
    this.scope.problems.warn("AssumedHost", message, source.at);
    return this.relate(need, host);
  }

  private meet(source: NodeTemplate, name: string, written: Document): Relationship | "dangling" | undefined {
    const { scope } = this;
    const subject = subjectOf(source, name);
    if (!source.type.requirements.has(name)) {
      const advice = hint(name, source.type.requirements.keys(), scope.problems);
      const message = `${subject} is not declared by ${source.written}.${advice}`;
      // The long form can say all that a declaration would have.
      if (!isMap(written.value)) throw new TemplateError("UnknownRequirement", message);
      scope.problems.warn("UnknownRequirement", message, written.at);
    }
    const body = longForm(written, "node", subject, scope);
    checkKeys(body, KEYS, subject, scope.problems);
    readOccurrences(body, subject, scope);
    const need = this.readNeed(source, name, body);
    const node = textOf(field(body, "node"), `The node of ${within(subject)}`, scope.problems);
    if (node && this.nodes.has(node.value)) {
      const target = this.nodes.get(node.value);
      if (need && target) this.warnOfMisfit(need, target);
      return need && target && this.relate(need, target);
    }
    const nodeType = node && scope.types.node.fullName(node.value, scope);
    if (node && nodeType === undefined) {
      const advice = hint(node.value, this.nodes.keys(), scope.problems);
      const message = `${subject} names "${node.value}", which is neither a node template nor a node type.${advice}`;
      throw new TemplateError("UnknownNode", message, node.at);
    }
    if (!need) return undefined;
    const [target] = this.candidates({ ...need, nodeType: nodeType ?? need.nodeType });
    return target ? this.relate(need, target) : "dangling";
  }

  private readNeed(source: NodeTemplate, name: string, body: Document<ValueMap>): Need | undefined {
    const { scope } = this;
    const subject = subjectOf(source, name);
    const definition = source.type.requirements.get(name);
    const capability = textOf(field(body, "capability"), `The capability of ${within(subject)}`, scope.problems)?.value;
    const written = body.value.has("node_filter") ? field(body, "node_filter") : definition?.filter;
    const filter = written && readNodeFilter(written, subject, scope);
    const relationship = this.readRelationship(field(body, "relationship"), name, definition?.relationship, subject);
    if (!relationship) return undefined;
    return {
      source,
      subject,
      at: body.at,
      nodeType: definition?.node,
      capability: capability ?? definition?.capability,
      relationship,
      filter,
    };
  }

  private readRelationship(
    written: Document,
    name: string,
    declared: RelationshipType | undefined,
    owner: string,
  ): Template<RelationshipType> | undefined {
    const { scope } = this;
    const types = scope.types.relationship;
    const subject = `The relationship of ${within(owner)}`;
    const body = longForm(written, "type", subject, scope);
    checkKeys(body, ENTITY_KEYS, subject, scope.problems);
    const reference = field(body, "type");
    if (typeof reference.value === "string" && this.relationships.has(reference.value)) {
      const template = this.relationships.get(reference.value);
      return template && { ...template, name, bodies: [...template.bodies, body] };
    }
    const named =
      reference.value === null
        ? (declared ?? types.get("tosca.relationships.DependsOn"))
        : types.find(reference, subject, scope);
    if (!named) return undefined;
    const type = named.name === declared?.name ? declared : named;
    const typeName = typeof reference.value === "string" ? reference.value : type.name;
    return { name, subject, written: typeName, type, bodies: [body], at: written.at, missing: "warning" };
  }

  /** In written order. */
  private *candidates(need: Need): Generator<NodeTemplate> {
    for (const node of this.nodes.values()) {
      if (++this.candidatesTried > LIMITS.requirementCandidates) {
        const limit = `the limit of ${LIMITS.requirementCandidates} candidates`;
        throw new TemplateError("LimitExceeded", `Matching requirements went past ${limit}. Name their nodes.`);
      }
      if (node && node !== need.source && this.misfit(need, node) === undefined) yield node;
    }
  }

  /** Why a node does not meet a need, as the end of a sentence. */
  private misfit(need: Need, target: NodeTemplate): string | undefined {
    if (need.nodeType && !target.type.lineage.includes(need.nodeType)) return `is not a ${need.nodeType}`;
    if (need.filter && !need.filter(target)) return "does not pass its node_filter";
    const offered = this.capabilityFor(need, target);
    if (!offered) return need.capability && `has no capability ${need.capability}`;
    const [name, { sources, occurrences }] = offered;
    if (sources.length > 0 && !sources.some((type) => need.source.type.lineage.includes(type))) {
      return `offers "${name}" only to ${sources.join(", ")}`;
    }
    const isFull = occurrences && (this.uses.get(target)?.get(name) ?? 0) >= occurrences.most;
    return isFull ? `offers "${name}" at most ${occurrences.most} times` : undefined;
  }

  /** The author's choice of a node stands, even if the types speak against it. */
  private warnOfMisfit(need: Need, target: NodeTemplate): void {
    const reason = this.misfit(need, target);
    if (reason === undefined) return;
    this.scope.problems.warn("UnfitTarget", `${need.subject} names "${target.name}", which ${reason}.`, need.at);
  }

  private capabilityFor(need: Need, target: NodeTemplate): [string, CapabilityDefinition] | undefined {
    const { capability, relationship } = need;
    const offered = [...target.type.capabilities];
    const wanted =
      capability === undefined
        ? relationship.type.targets
        : [this.scope.types.capability.fullName(capability, this.scope) ?? capability];
    const fitting = offered.filter(([, { lineage }]) => wanted.some((type) => lineage.includes(type)));
    const named = offered.find(([name]) => name === capability);
    return named ?? fitting.find(([name]) => name === relationship.name) ?? fitting[0];
  }

  private relate(need: Need, target: NodeTemplate): Relationship {
    const [capability] = this.capabilityFor(need, target) ?? [];
    if (capability !== undefined) {
      const uses = this.uses.get(target) ?? new Map<string, number>();
      this.uses.set(target, uses.set(capability, (uses.get(capability) ?? 0) + 1));
    }
    const interfaces = assignInterfaces(need.relationship, this.scope);
    return { ...readEntity(need.relationship, this.scope), at: need.at, target: target.name, capability, interfaces };
  }
}

function subjectOf(source: NodeTemplate, name: string): string {
  return `The requirement "${name}" of ${within(source.subject)}`;
}
