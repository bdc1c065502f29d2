import type { Program } from "../template/blueprint.ts";
import type { Bundle } from "../template/bundle.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import { beginOperation, newStackLedger } from "./admission.ts";
import type { Ports } from "./ports.ts";
import { rehearse } from "./rehearse.ts";
import { newRootId } from "./stack-id.ts";

export interface Validation {
  readonly program: Program | undefined;
  readonly resources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Checks a bundle without creating anything. Parameters may be missing; names are looked up only when online. */
export async function validate(
  bundle: Bundle,
  online?: { readonly ports: Ports; readonly project: string },
): Promise<Validation> {
  const settings = { tags: [], timeoutMinutes: undefined, rollsBack: false };
  const ledger = newStackLedger(newRootId(), online?.project ?? "project", "stack", settings, 0);
  beginOperation(ledger, "CREATE", "deploy");
  const profile = online ? await online.ports.profiles.get(online.project) : {};
  const { program, rehearsal, outcome } = await rehearse(ledger, {
    bundle,
    profile,
    ports: online?.ports,
    partial: true,
  });
  return { program, resources: outcome.rootStack.members, diagnostics: rehearsal.problems.all };
}
