import { ApiClient } from "../api-client.ts";
import { beginAction, report, type WaitOptions } from "../operation.ts";

/** An operation that is stopped and not rolled back ends as failed. */
const STOPPED = /^ROLLBACK_COMPLETE$|^(?!ROLLBACK)\w+_FAILED$/;

interface CancelOptions extends WaitOptions {
  readonly rollback: boolean;
}

export async function cancel(nameOrId: string, options: CancelOptions): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const begun = await beginAction(api, nameOrId, options.rollback ? "cancel_update" : "cancel_without_rollback");
  const nextStep = (status: string): string =>
    status.endsWith("_COMPLETE")
      ? "the operation ended before it could be cancelled. To undo it, deploy the earlier template."
      : "fix the cause and deploy again.";
  await report(api, { ...begun, doing: "Cancelling the operation on", goal: STOPPED, nextStep }, options);
}
