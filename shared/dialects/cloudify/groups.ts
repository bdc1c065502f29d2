import { LIMITS } from "../../limits.ts";
import { type Problems, type Site, TemplateError } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { sortByDependency } from "../../template/graph.ts";
import { isTruthy, type ValueMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, hint } from "../shape.ts";
import { itemsOf, textOf, within } from "../typed/lists.ts";
import { type Counts, readCounts } from "./counts.ts";
import type { Entry, Sections } from "./sections.ts";

const SCALING_POLICY = "cloudify.policies.scaling";

export interface ScalingGroup {
  readonly name: string;
  readonly at: Site;
  /** Nodes and groups. */
  readonly members: readonly string[];
  readonly counts: Counts;
}

/** The groups that a scaling policy targets. */
export function readScalingGroups(sections: Sections, problems: Problems): ScalingGroup[] {
  const members = new Map(
    Array.from(sections.groups, ([name, one]) => [name, readGroup(name, one, sections, problems)]),
  );
  const scaled = new Map<string, ScalingGroup>();
  for (const [name, policy] of sections.policies) {
    const subject = `The policy "${name}"`;
    const body = asOptionalMap(policy, subject, problems);
    checkKeys(body, ["type", "properties", "targets"], subject, problems);
    const type = textOf(field(body, "type"), `The type of ${within(subject)}`, problems);
    if (!type) problems.error("MissingType", `${subject} needs a type.`, body.at);
    else if (!type.value.endsWith(SCALING_POLICY)) {
      const message = `${subject} has no effect: Hearth carries out ${SCALING_POLICY}, but not ${type.value}.`;
      problems.warn("NotCarriedOut", message, type.at);
      continue;
    }
    for (const group of namesIn(body, "targets", subject, policy, members, "group", problems)) {
      const counts = readCounts(field(body, "properties"), subject, problems);
      const at = sections.groups.get(group)?.at ?? body.at;
      scaled.set(group, { name: group, at, members: members.get(group) ?? [], counts });
    }
  }
  return [...scaled.values()];
}

function readGroup(name: string, group: Entry, { groups, node_templates }: Sections, problems: Problems): string[] {
  const subject = `The group "${name}"`;
  const body = asOptionalMap(group, subject, problems);
  checkKeys(body, ["members", "policies"], subject, problems);
  if (node_templates.has(name)) problems.error("DuplicateDefinition", `${subject} has the name of a node.`, group.at);
  const policies = field(body, "policies");
  if (isTruthy(policies.value)) {
    problems.warn("NotCarriedOut", `The policies of ${within(subject)} have no effect.`, policies.at);
  }
  const known = { has: (one: string) => node_templates.has(one) || groups.has(one), keys: () => node_templates.keys() };
  return namesIn(body, "members", subject, group, known, "node or group", problems);
}

function namesIn(
  body: Document<ValueMap>,
  key: string,
  subject: string,
  { file }: Entry,
  known: { has(name: string): boolean; keys(): Iterable<string> },
  kind: string,
  problems: Problems,
): string[] {
  const items = itemsOf(field(body, key), `The ${key} of ${within(subject)}`, problems);
  if (items.length === 0) problems.error("MissingKey", `${subject} needs ${key}.`, body.at);
  const names = items.flatMap(({ value, at }) => {
    const name = typeof value === "string" ? file.prefix + value : "";
    if (known.has(name)) return name;
    const message = `${subject} has "${name}" among its ${key}, but there is no such ${kind}.`;
    problems.error("UnknownNode", message + hint(name, known.keys(), problems), at);
    return [];
  });
  return [...new Set(names)];
}

/** For each member of a scaling group, the groups that it is in, outermost first. Throws TemplateError. */
export function nestGroups(groups: readonly ScalingGroup[]): Map<string, readonly ScalingGroup[]> {
  const parents = new Map<string, ScalingGroup>();
  for (const group of groups) {
    for (const member of group.members) {
      const other = parents.get(member)?.name;
      const message = `"${member}" is in the scaling groups "${other}" and "${group.name}". It can be in only one.`;
      if (other !== undefined) throw new TemplateError("SeveralGroups", message, group.at);
      parents.set(member, group);
    }
  }
  const parentOf = (name: string): string[] => [parents.get(name)?.name ?? []].flat();
  const { order, cycles } = sortByDependency(parents.keys(), parentOf);
  for (const [first = "", ...rest] of cycles) {
    const chain = [first, ...rest, first].map((name) => `"${name}"`).join(" is in ");
    throw new TemplateError("DependencyCycle", `These groups form a cycle: ${chain}.`, parents.get(first)?.at);
  }
  const chains = new Map<string, readonly ScalingGroup[]>();
  for (const name of order) {
    const parent = parents.get(name);
    const chain = parent ? [...(chains.get(parent.name) ?? []), parent] : [];
    if (chain.length > LIMITS.documentDepth) {
      const message = `Groups are nested deeper than the limit of ${LIMITS.documentDepth} levels.`;
      throw new TemplateError("LimitExceeded", message, parent?.at);
    }
    chains.set(name, chain);
  }
  return chains;
}
