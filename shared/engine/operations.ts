import type { Bundle } from "../template/bundle.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import { admit, reserveName } from "./admit.ts";
import { beginOperation, newStackLedger, type Settings } from "./begin-operation.ts";
import { changeStack } from "./change-stack.ts";
import { launch } from "./commit.ts";
import { familyOf, requireUnused } from "./dependants.ts";
import { retireAll } from "./finish.ts";
import type { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import type { Ports } from "./ports.ts";
import { derivedUuid, newRootId, rootIdOf } from "./stack-id.ts";
import type { RootRecord, State } from "./state.ts";
import { beginUpdate, type UpdateRequest } from "./update.ts";

// Each of these is recorded, and returns, before any of the work is done.

export interface CreateRequest extends Settings {
  readonly project: string;
  readonly name: string;
  readonly bundle: Bundle;
  /** A repeat with the same project, name and key gives the stack that the first made. */
  readonly idempotencyKey?: string;
  /** For a stack that another deploys. */
  readonly child?: Pick<RootRecord, "id" | "lineage" | "secretParameters" | "holds">;
}

export interface Accepted {
  readonly id: string;
  /** Warnings. Anything graver is a Refusal. */
  readonly diagnostics: readonly Diagnostic[];
}

export async function createStack(ports: Ports, request: CreateRequest): Promise<Accepted> {
  const { project, name, idempotencyKey: requestKey } = request;
  const id =
    request.child?.id ??
    (requestKey === undefined ? newRootId() : rootIdOf(derivedUuid(ports.install, project, name, requestKey)));
  if (requestKey !== undefined && (await ports.journal.load(id))) return { id, diagnostics: [] };
  if (requestKey !== undefined && (await ports.journal.hasExpired(id))) {
    const message = `This idempotency key made the stack ${id}, which was deleted long ago. Use a new key.`;
    throw new OperationError("NotSupported", message);
  }

  const ledger = newStackLedger(id, project, name, request, ports.now());
  if (request.child) ledger.patchRoot(request.child);
  beginOperation(ledger, "CREATE", "deploy");
  const { deployment, diagnostics } = await admit(ports, ledger, request.bundle);
  await reserveName(ports, project, name, id);
  ledger.patchRoot({ requestKey, deployment: await ports.deployments.put(id, deployment) });
  // Only a twin of this very request can have written the first entry already.
  await launch(ports, ledger);
  return { id, diagnostics };
}

/** Accepted in every failed state. */
export function updateStack(ports: Ports, id: string, request: UpdateRequest): Promise<Accepted> {
  const { idempotencyKey: requestKey } = request;
  return changeStack(ports, id, async (ledger) => {
    if (requestKey !== undefined && requestKey === ledger.root.requestKey) return { id, diagnostics: [] };
    const { deployment, diagnostics } = await admit(ports, ledger, await beginUpdate(ports, ledger, request));
    ledger.patchRoot({ requestKey, deployment: await ports.deployments.put(id, deployment) });
    return (await launch(ports, ledger)) && { id, diagnostics };
  });
}

/** Accepted in every state, unless another stack depends on it. It cancels whatever is running. */
export async function deleteStack(ports: Ports, rootId: string): Promise<void> {
  await changeStack(ports, rootId, async (ledger, state) => {
    const { operation } = ledger.root;
    if (operation?.action === "DELETE" && !operation.stop) return state;
    await requireUnused(ports, state, await familyOf(ports, state));
    return beginDelete(ports, ledger);
  });
}

export function beginDelete(ports: Ports, ledger: Ledger): Promise<State | undefined> {
  beginOperation(ledger, "DELETE", "clean-up");
  retireAll(ledger);
  ledger.snapshots.clear();
  ledger.patchRoot({ suspended: false });
  return launch(ports, ledger);
}
