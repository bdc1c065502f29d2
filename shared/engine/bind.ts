import { checkCustomConstraints } from "../resources/constraints.ts";
import type { Member } from "../resources/context.ts";
import { zonesLookup } from "../resources/ec2/lookups/zones.ts";
import type { Blueprint, ResourceDefinition, Template } from "../template/blueprint.ts";
import type { Problems } from "../template/diagnostics.ts";
import { literal } from "../template/expression.ts";
import { holdsUnknown, UNKNOWN } from "../template/unknown.ts";
import { EMPTY_MAP, equals, type Value, type ValueMap } from "../template/value.ts";
import type { FrameSource } from "./frame.ts";
import type { Run } from "./run.ts";
import { siteOf } from "./target.ts";

export type Bound = Pick<FrameSource, "template" | "blueprint" | "secretParameters" | "zones">;

export interface Binding {
  readonly stackId: string;
  readonly template: Template;
  readonly values: ValueMap;
  /** The names of the values that derive from secrets. */
  readonly secret: readonly string[];
}

/** Gives a template its parameters, and makes the checks that need the cloud or the stack's past. */
export async function bindTemplate(
  run: Run,
  { stackId, template, values, secret }: Binding,
  problems: Problems,
): Promise<Bound> {
  const { ledger, options, rehearsal } = run;
  const stored = ledger.stacks.require(stackId);
  const stack = {
    id: stackId,
    name: stored.name,
    project: ledger.root.project,
    region: options.ports?.region ?? UNKNOWN,
  };
  const partial = rehearsal?.partial === true && stackId === ledger.root.id;
  const blueprint = template.instantiate({ values, secret: new Set(secret), partial, stack }, problems);

  const secretParameters: string[] = [];
  for (const parameter of template.parameters.values()) {
    const { name, hidden, immutable, customConstraints, at } = parameter;
    const value = blueprint.parameters.get(name) ?? UNKNOWN;
    const isSecret = hidden || secret.includes(name);
    if (isSecret) secretParameters.push(name);
    if (immutable && ledger.operation.action === "UPDATE" && differs(stored.parameters.get(name), value)) {
      const message = `Parameter "${name}" is immutable, so an update cannot change it. Give it the value that it has now.`;
      problems.error("ImmutableParameter", message, at);
    }
    if (customConstraints.length === 0) continue;
    // A nested stack may be given the name of something that its parent makes, which no lookup would find.
    const ask = stackId === ledger.root.id ? run.lookups.get.bind(run.lookups) : undefined;
    await checkCustomConstraints({ parameter, value, secret: isSecret, ask }, problems);
  }
  const zones = blueprint.needsZones && options.ports ? await run.lookups.get(zonesLookup, "") : UNKNOWN;
  return { template, blueprint, secretParameters, zones };
}

/** A blueprint for members that a resource type made up. Their faults are reported in its own properties. */
export function bindMembers(members: readonly Member[], owner: ResourceDefinition): Bound {
  const resources = members.map((member): [string, ResourceDefinition] => [
    member.name,
    {
      name: member.name,
      at: owner.at,
      type: member.type,
      typeAt: siteOf(owner.propertiesAt, member.typeFrom),
      description: member.description ?? "",
      properties: literal(member.properties),
      writtenProperties: owner.writtenProperties ?? owner.properties,
      propertiesAt: siteOf(owner.propertiesAt, member.propertiesFrom),
      metadata: literal(member.metadata ?? null),
      updatePolicy: literal(member.updatePolicy ?? null),
      deletionPolicy: member.deletionPolicy ?? "Delete",
      secretProperties: member.secretProperties,
      dependsOn: member.dependsOn ?? [],
      label: owner.label ?? owner.name,
    },
  ]);
  const blueprint: Blueprint = { parameters: EMPTY_MAP, resources: new Map(resources), outputs: [], needsZones: false };
  return { template: undefined, blueprint, secretParameters: [], zones: null };
}

function differs(before: Value | undefined, after: Value): boolean {
  return before !== undefined && !holdsUnknown(after) && !equals(before, after);
}
