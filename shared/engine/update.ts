import { type BundleChanges, patchBundle } from "../dialects/patch.ts";
import type { Bundle } from "../template/bundle.ts";
import { beginOperation, type Settings } from "./admission.ts";
import type { Ledger } from "./ledger.ts";
import { OperationError } from "./operation-error.ts";
import type { Ports } from "./ports.ts";

/** A setting that is left out stays as it is. */
export type UpdateRequest = Partial<Settings> & ({ readonly bundle: Bundle } | { readonly changes: BundleChanges });

/** Puts an update on the ledger, and returns the bundle that it is to deploy. */
export async function beginUpdate(ports: Ports, ledger: Ledger, request: UpdateRequest): Promise<Bundle> {
  requireIdle(ledger);
  const { root, rootStack } = ledger;
  if (rootStack.action === "SUSPEND" && rootStack.status === "COMPLETE") {
    throw new OperationError("NotSupported", `The stack ${rootStack.name} is suspended. Resume it before updating it.`);
  }
  const { tags = root.tags, timeoutMinutes = root.timeoutMinutes, rollsBack = root.rollsBack } = request;
  ledger.patchRoot({ tags, timeoutMinutes, rollsBack });
  beginOperation(ledger, "UPDATE", "deploy");
  if ("bundle" in request) return request.bundle;
  return patchBundle((await ports.deployments.get(root.id, root.deployment)).bundle, request.changes);
}

export function requireIdle({ root, rootStack }: Ledger): void {
  if (!root.operation) return;
  const message = `Stack ${rootStack.name} already has an action (${root.operation.action}) in progress. Wait for it, or cancel it.`;
  throw new OperationError("ActionInProgress", message);
}
