import type { Bundle } from "../template/bundle.ts";
import { type Diagnostic, Refusal } from "../template/diagnostics.ts";
import { beginOperation, newStackLedger } from "./begin-operation.ts";
import { loadLive } from "./change-stack.ts";
import { describeChanges, type ResourceChange } from "./changes.ts";
import { Ledger } from "./ledger.ts";
import type { CreateRequest } from "./operations.ts";
import type { Ports } from "./ports.ts";
import { rehearse } from "./rehearse.ts";
import { newRootId } from "./stack-id.ts";
import { applyEntries, type State } from "./state.ts";
import { beginUpdate, type UpdateRequest } from "./update.ts";

export type { ResourceChange };

export interface Plan {
  readonly changes: readonly ResourceChange[];
  /** Warnings. Anything graver is a Refusal, as it would be for the operation itself. */
  readonly diagnostics: readonly Diagnostic[];
  readonly outcome: State;
}

export function planCreate(ports: Ports, request: CreateRequest): Promise<Plan> {
  const ledger = newStackLedger(newRootId(), request.project, request.name, request, ports.now());
  beginOperation(ledger, "CREATE", "deploy");
  return plan(ports, ledger, request.bundle);
}

export async function planUpdate(ports: Ports, rootId: string, request: UpdateRequest): Promise<Plan> {
  const ledger = Ledger.over(await loadLive(ports, rootId), ports.now());
  return plan(ports, ledger, await beginUpdate(ports, ledger, request));
}

async function plan(ports: Ports, ledger: Ledger, bundle: Bundle): Promise<Plan> {
  const profile = await ports.profiles.get(ledger.root.project);
  const { rehearsal, outcome } = await rehearse(ledger, { bundle, profile, ports });
  const diagnostics = rehearsal.problems.all;
  if (rehearsal.problems.blocksDeployment) throw new Refusal(diagnostics);
  return {
    changes: describeChanges(ledger, outcome, rehearsal),
    diagnostics,
    outcome: applyEntries(outcome.base, [outcome.toEntry()]),
  };
}
