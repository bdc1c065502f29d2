import type { Bundle } from "../template/bundle.ts";
import { type Diagnostic, Refusal } from "../template/diagnostics.ts";
import { beginOperation, newStackLedger, type Settings } from "./admission.ts";
import { launch } from "./commit.ts";
import { retireAll } from "./finish.ts";
import { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import type { Deployment, Ports, Reservation } from "./ports.ts";
import { rehearse } from "./rehearse.ts";
import { newRootId } from "./stack-id.ts";
import { ADMISSION_MS } from "./timing.ts";
import { beginUpdate, type UpdateRequest } from "./update.ts";

// What users can ask of a stack. Each is recorded, and returns, before any of the work is done.

export interface CreateRequest extends Settings {
  readonly project: string;
  readonly name: string;
  readonly bundle: Bundle;
}

export interface Accepted {
  readonly id: string;
  /** Warnings. Anything graver is a Refusal. */
  readonly diagnostics: readonly Diagnostic[];
}

export async function createStack(ports: Ports, request: CreateRequest): Promise<Accepted> {
  const { project, name } = request;
  const id = newRootId();
  const ledger = newStackLedger(id, project, name, request, ports.now());
  beginOperation(ledger, "CREATE", "deploy");
  const { deployment, diagnostics } = await admit(ports, ledger, request.bundle);
  await reserveName(ports, project, name, id);
  ledger.patchRoot({ deployment: await ports.deployments.put(id, deployment) });
  await launch(ports, ledger);
  return { id, diagnostics };
}

/** Accepted in every failed state. */
export async function updateStack(ports: Ports, rootId: string, request: UpdateRequest): Promise<Accepted> {
  let warnings: readonly Diagnostic[] = [];
  await changeStack(ports, rootId, async (ledger) => {
    const { deployment, diagnostics } = await admit(ports, ledger, await beginUpdate(ports, ledger, request));
    warnings = diagnostics;
    ledger.patchRoot({ deployment: await ports.deployments.put(rootId, deployment) });
    return (await launch(ports, ledger)) !== undefined;
  });
  return { id: rootId, diagnostics: warnings };
}

/** Accepted in every state. It cancels whatever is running. */
export async function deleteStack(ports: Ports, rootId: string): Promise<void> {
  await changeStack(ports, rootId, async (ledger) => {
    if (ledger.root.operation?.action === "DELETE") return true;
    beginOperation(ledger, "DELETE", "clean-up");
    retireAll(ledger);
    return (await launch(ports, ledger)) !== undefined;
  });
}

const MOST_CONFLICTS = 25;

/** Runs `change` on the newest state until it says that it was not overtaken by another writer. */
async function changeStack(ports: Ports, rootId: string, change: (ledger: Ledger) => Promise<boolean>): Promise<void> {
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    const state = await ports.journal.load(rootId);
    const ledger = state && Ledger.over(state, ports.now());
    if (!ledger || ledger.rootStack.deletedAt !== undefined) {
      throw new OperationError("EntityNotFound", `The Stack (${rootId}) could not be found.`);
    }
    if (await change(ledger)) return;
  }
  throw new OperationError("ActionInProgress", "The stack is changing too fast to take this request. Send it again.");
}

/** Rehearses the operation, refuses it if it could not work, and hands what was learnt on to the real run. */
async function admit(
  ports: Ports,
  ledger: Ledger,
  bundle: Bundle,
): Promise<{ deployment: Deployment; diagnostics: Diagnostic[] }> {
  const profile = await ports.profiles.get(ledger.root.project);
  const { rehearsal, outcome } = await rehearse(ledger, { bundle, profile, ports });
  const diagnostics = rehearsal.problems.all;
  if (rehearsal.problems.blocksDeployment) throw new Refusal(diagnostics);

  for (const [key, lookup] of outcome.lookups.changes) if (lookup) ledger.lookups.put(key, lookup);
  const { description, parameters, secretParameters } = outcome.rootStack;
  ledger.stacks.patch(ledger.root.id, { description, parameters, secretParameters });
  const foreseen = new Map([...rehearsal.foreseen].map(([subject, values]) => [subject, [...values]]));
  return { deployment: { bundle, profile, foreseen }, diagnostics };
}

async function reserveName(ports: Ports, project: string, name: string, rootId: string): Promise<void> {
  const reservation = { rootId, at: ports.now() };
  let holder = await ports.catalog.reserve(project, name, reservation);
  if (holder.rootId !== rootId && (await isVacated(ports, holder))) {
    holder = await ports.catalog.reserve(project, name, reservation, holder.rootId);
  }
  if (holder.rootId !== rootId) throw new OperationError("StackExists", `The Stack (${name}) already exists.`);
}

/** A crash can leave a name held by a stack that was deleted, or that never came to be. */
async function isVacated(ports: Ports, { rootId, at }: Reservation): Promise<boolean> {
  const state = await ports.journal.load(rootId);
  return state ? state.tables.stacks.get(rootId)?.deletedAt !== undefined : ports.now() > at + ADMISSION_MS;
}
