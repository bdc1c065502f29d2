import type { Act } from "./act.ts";
import { beginOperation } from "./begin-operation.ts";
import { changeStack, requireAwake, requireIdle } from "./change-stack.ts";
import { commit, launch, wake } from "./commit.ts";
import { stopOperation } from "./finish.ts";
import { releaseHook } from "./hooks.ts";
import { OperationError } from "./operation-error.ts";
import type { Ports } from "./ports.ts";
import { rootIdOf } from "./stack-id.ts";
import { setResourceStanding } from "./standing.ts";
import type { ResourceRecord } from "./state.ts";

// Requests that leave a stack's template as it is.

export async function actOnStack(ports: Ports, rootId: string, act: Act): Promise<void> {
  await changeStack(ports, rootId, (ledger) => {
    requireIdle(ledger);
    const { action, name } = ledger.rootStack;
    if (act === "CHECK") requireAwake(ledger);
    if (act === "RESUME" && !ledger.root.suspended && action !== "SUSPEND" && action !== "RESUME") {
      throw new OperationError("NotSupported", `The stack ${name} is not suspended.`);
    }
    if (action === "DELETE")
      throw new OperationError("NotSupported", `The stack ${name} is partly deleted. Delete or update it.`);
    ledger.patchRoot({ suspended: false });
    beginOperation(ledger, act, "act");
    return launch(ports, ledger);
  });
}

export async function cancelOperation(
  ports: Ports,
  rootId: string,
  { rollBack }: { readonly rollBack: boolean },
): Promise<void> {
  await changeStack(ports, rootId, async (ledger, state) => {
    const { operation } = ledger.root;
    const { name } = ledger.rootStack;
    if (!operation) throw new OperationError("NotSupported", `The stack ${name} has nothing in progress to cancel.`);
    if (operation.stop) return state;
    if (rollBack && operation.action === "UPDATE" && operation.phase !== "deploy") {
      const message = `The update of ${name} is already deleting what it replaced, so it cannot be rolled back. Let it end, or cancel it without rollback.`;
      throw new OperationError("NotSupported", message);
    }
    stopOperation(ledger, `The ${operation.action.toLowerCase()} was cancelled.`, rollBack);
    return wake(ports, ledger);
  });
}

export async function markUnhealthy(
  ports: Ports,
  stackId: string,
  name: string,
  { unhealthy, reason }: { readonly unhealthy: boolean; readonly reason: string | undefined },
): Promise<void> {
  await changeStack(ports, rootIdOf(stackId), async (ledger, state) => {
    requireIdle(ledger);
    const record = requireResource(ledger.current(stackId, name), name);
    if (record.physicalId === undefined)
      throw new OperationError("NotSupported", `The resource ${name} has not been created.`);
    if (record.external)
      throw new OperationError("NotSupported", `The resource ${name} is external, so Hearth cannot replace it.`);
    if (!unhealthy && !record.unhealthy && !(record.action === "CHECK" && record.status === "FAILED")) return state;
    const standing = { action: "CHECK", status: unhealthy ? "FAILED" : "COMPLETE" } as const;
    setResourceStanding(
      ledger,
      record.uid,
      { ...standing, reason: reason || `Marked ${unhealthy ? "unhealthy" : "healthy"} on request.` },
      { unhealthy },
    );
    return commit(ports, ledger);
  });
}

export async function clearHook(ports: Ports, stackId: string, name: string, hook: string): Promise<void> {
  await changeStack(ports, rootIdOf(stackId), (ledger) => {
    const lives = ledger.lives(stackId, name);
    requireResource(lives[0], name);
    if (!lives.some(({ uid }) => releaseHook(ledger, uid, hook))) {
      throw new OperationError("NotSupported", `The resource ${name} is not paused at the hook "${hook}".`);
    }
    return wake(ports, ledger);
  });
}

function requireResource(record: ResourceRecord | undefined, name: string): ResourceRecord {
  if (!record) throw new OperationError("EntityNotFound", `The Resource (${name}) could not be found.`);
  return record;
}
