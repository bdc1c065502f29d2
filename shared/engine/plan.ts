import type { Bundle } from "../template/bundle.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import { rehearseOrRefuse } from "./admit.ts";
import { beginOperation, newStackLedger } from "./begin-operation.ts";
import { loadLive } from "./change-stack.ts";
import { describeChanges, type ResourceChange } from "./changes.ts";
import { Ledger } from "./ledger.ts";
import type { CreateRequest } from "./operations.ts";
import type { Ports } from "./ports.ts";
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
  const { rehearsal, outcome } = await rehearseOrRefuse(ports, ledger, bundle);
  return {
    changes: describeChanges(ledger, outcome, rehearsal),
    diagnostics: rehearsal.problems.all,
    outcome: applyEntries(outcome.base, [outcome.toEntry()]),
  };
}
