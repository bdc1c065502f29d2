import { type Progress, waiting } from "../resources/part.ts";
import { nameOf } from "./dependants.ts";
import { OperationError } from "./operation-error.ts";
import type { RootRecord, StackRecord, State } from "./state.ts";

// How one root stack reads the standing of another that it waits for.

/** A rollback has the id of the operation that it undoes. */
export function turnOf({ operation }: RootRecord): string {
  return `${operation?.id} ${operation?.action}`;
}

export function recordOf({ root, tables }: State): StackRecord {
  return tables.stacks.get(root.id) as StackRecord;
}

export function isSound(state: State): boolean {
  return recordOf(state).status === "COMPLETE" && state.root.lastGoodDeployment === state.root.deployment;
}

export function busy(state: State): Progress<never> {
  return waiting(`the stack ${nameOf(state)} is in progress`);
}

export function failure(state: State): OperationError {
  const { name, action, status, reason } = recordOf(state);
  return new OperationError("NotSupported", `The stack ${name} is ${action}_${status}: ${reason}`);
}
