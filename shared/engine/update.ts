import { type BundleChanges, patchBundle } from "../dialects/patch.ts";
import type { Bundle } from "../template/bundle.ts";
import { beginOperation, type Settings } from "./begin-operation.ts";
import { requireAwake, requireIdle } from "./change-stack.ts";
import type { Ledger } from "./ledger.ts";
import type { Ports } from "./ports.ts";

/** A setting that is left out stays as it is. */
interface UpdateOptions extends Partial<Settings> {
  /** A repeat of the key of the latest create or update does nothing. */
  readonly idempotencyKey?: string;
  /** Refuses an update that would destroy data. */
  readonly keepData?: boolean;
  /** Given by the stack that deploys this one. */
  readonly secretParameters?: readonly string[];
}

export type UpdateRequest = UpdateOptions & ({ readonly bundle: Bundle } | { readonly changes: BundleChanges });

/** Puts an update on the ledger, and returns the bundle that it is to deploy. */
export async function beginUpdate(ports: Ports, ledger: Ledger, request: UpdateRequest): Promise<Bundle> {
  requireIdle(ledger);
  requireAwake(ledger);
  const { root } = ledger;
  const { tags = root.tags, timeoutMinutes = root.timeoutMinutes, rollsBack = root.rollsBack, keepData } = request;
  ledger.patchRoot({ tags, timeoutMinutes, rollsBack });
  if (request.secretParameters) ledger.patchRoot({ secretParameters: request.secretParameters });
  beginOperation(ledger, "UPDATE", "deploy", { keepData });
  if ("bundle" in request) return request.bundle;
  return patchBundle((await ports.deployments.get(root.id, root.deployment)).bundle, request.changes);
}
