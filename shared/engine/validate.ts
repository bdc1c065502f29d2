import type { Profile } from "../profile.ts";
import type { Program, Template, TypeRegistry } from "../template/blueprint.ts";
import type { Bundle } from "../template/bundle.ts";
import { type Diagnostic, Problems } from "../template/diagnostics.ts";
import { maskEntries } from "../template/mask.ts";
import { holdsUnknown } from "../template/unknown.ts";
import type { ValueMap } from "../template/value.ts";
import { beginOperation, newStackLedger } from "./begin-operation.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports.ts";
import { type Rehearsed, rehearse } from "./rehearse.ts";
import { newRootId } from "./stack-id.ts";

export interface Validation {
  readonly program: Program | undefined;
  readonly resources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  /** For a bundle with no errors. */
  nestedTemplates(): NestedTemplate[];
}

/** A resource that has a stack behind it. */
export interface NestedTemplate {
  readonly resource: string;
  readonly type: string;
  /** A group has none. */
  readonly template: Template | undefined;
  /** Those passed to it that are known already, with secrets masked. */
  readonly values: ValueMap;
  readonly nested: readonly NestedTemplate[];
}

interface Online {
  readonly ports: Ports;
  readonly project: string;
}

/** Checks a bundle without creating anything. Parameters may be missing; names are looked up only when online. */
export async function validate(bundle: Bundle, online?: Online): Promise<Validation> {
  const profile = online ? await online.ports.profiles.get(online.project) : {};
  const { program, rehearsal, outcome } = await rehearseNewStack(bundle, profile, online);
  return {
    program,
    resources: outcome.rootStack.members,
    diagnostics: rehearsal.problems.all,
    nestedTemplates: () => (program ? nestedIn(outcome, outcome.root.id, program.registry) : []),
  };
}

/** Rehearses the creation of a stack that has no name, and perhaps not all of its parameters. */
export function rehearseNewStack(bundle: Bundle, profile: Profile, online?: Online): Promise<Rehearsed> {
  const settings = { tags: [], timeoutMinutes: undefined, rollsBack: false };
  const ledger = newStackLedger(newRootId(), online?.project ?? "project", "stack", settings, 0);
  beginOperation(ledger, "CREATE", "deploy");
  return rehearse(ledger, { bundle, profile, ports: online?.ports, partial: true });
}

function nestedIn(outcome: Ledger, stackId: string, registry: TypeRegistry): NestedTemplate[] {
  // A group's members are alike, so the first stands for all.
  const isGroup = outcome.ownerOf(stackId)?.implementation === "OS::Heat::ResourceGroup";
  const records = outcome.resourcesOf(stackId).slice(0, isGroup ? 1 : undefined);
  return records.flatMap(({ name, type, nestedStackId, properties, secretProperties }) => {
    if (nestedStackId === undefined) return [];
    const file = outcome.stacks.require(nestedStackId).templateFile;
    const resolved = registry.resolve(type, name, new Problems());
    return {
      resource: name,
      type,
      template: typeof resolved === "string" ? undefined : resolved,
      values: maskEntries(new Map([...properties].filter(([, value]) => !holdsUnknown(value))), secretProperties),
      nested: nestedIn(outcome, nestedStackId, registry.within(type, name, file)),
    };
  });
}
