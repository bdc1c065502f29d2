import { LIMITS } from "../limits.ts";
import { done, MISSING, type Progress, waiting } from "../resources/part.ts";
import type { ChildRequest } from "../resources/stacks.ts";
import type { Diagnostic } from "../template/diagnostics.ts";
import { holdsUnknown } from "../template/unknown.ts";
import { EMPTY_MAP } from "../template/value.ts";
import { actOnStack } from "./actions.ts";
import { beginOperation, newStackLedger } from "./begin-operation.ts";
import { changeStack } from "./change-stack.ts";
import { dependantsOf, familyOf, inUse, loadIfLive, nameOf, takeHold } from "./dependants.ts";
import { OperationError } from "./operation-error.ts";
import { beginDelete, createStack, updateStack } from "./operations.ts";
import type { Ports } from "./ports.ts";
import { rehearse } from "./rehearse.ts";
import { derivedUuid, newRootId, rootIdOf } from "./stack-id.ts";
import type { RootRecord, StackRecord, State } from "./state.ts";

// What one root stack does to another, a short step at a time. Each step works out from the other's journal what is
// left to do, so it can be repeated after any crash.

const NO_CHANGES = { files: new Map(), environmentFiles: [], parameters: EMPTY_MAP, clearParameters: [] };

export function childId(ports: Ports, token: string): string {
  return rootIdOf(derivedUuid(ports.install, "child", token));
}

export async function checkChild(
  ports: Ports,
  parent: RootRecord,
  request: ChildRequest,
): Promise<readonly Diagnostic[]> {
  lineageOf(parent, request);
  const { name, secretParameters } = request;
  const ledger = newStackLedger(newRootId(), parent.project, name, { ...request, rollsBack: false }, ports.now());
  ledger.patchRoot({ secretParameters });
  beginOperation(ledger, "CREATE", "deploy");
  const bundle = await request.bundle();
  const { rehearsal } = await rehearse(ledger, {
    bundle: { ...bundle, parameters: new Map([...bundle.parameters].filter(([, value]) => !holdsUnknown(value))) },
    unknownParameters: new Map([...bundle.parameters].filter(([, value]) => holdsUnknown(value))),
    profile: await ports.profiles.get(parent.project),
    // It may name secrets and stacks that its parent has yet to make.
    ports: undefined,
  });
  return rehearsal.problems.all;
}

export async function createChild(
  ports: Ports,
  parent: RootRecord,
  token: string,
  request: ChildRequest,
): Promise<string> {
  const id = childId(ports, token);
  const { tags, timeoutMinutes, secretParameters } = request;
  const madeBy = { token, lineage: lineageOf(parent, request) };
  await createStack(ports, {
    project: parent.project,
    name: request.numbered ? await firstFreeName(ports, parent.project, request.name, id) : request.name,
    bundle: await request.bundle(),
    idempotencyKey: keyOf(parent, request),
    tags,
    timeoutMinutes,
    rollsBack: false,
    child: { id, madeBy, secretParameters, holds: [{ rootId: parent.id, token }] },
  });
  return id;
}

export async function convergeChild(
  ports: Ports,
  parent: RootRecord,
  { token, id }: { readonly token: string; readonly id: string },
  request: ChildRequest,
): Promise<Progress<State>> {
  if (!(await loadIfLive(ports, id))) return MISSING;
  const state = await takeHold(ports, id, { rootId: parent.id, token });
  if (state.root.operation) return busy(state);
  const idempotencyKey = keyOf(parent, request);
  const { requestKey } = state.root;
  if (requestKey?.startsWith(`${settingsOf(request)} `) && isSound(state)) return done(state);
  if (requestKey === idempotencyKey) throw failure(state);
  const { tags, timeoutMinutes, secretParameters } = request;
  const settings = { tags, timeoutMinutes, secretParameters, keepData: parent.operation?.keepData };
  await updateStack(ports, id, { ...settings, idempotencyKey, bundle: await request.bundle() });
  return busy(state);
}

export async function redeploy(ports: Ports, token: string, state: State): Promise<Progress<undefined>> {
  if (state.root.operation) return busy(state);
  if (state.root.requestKey !== token) {
    await updateStack(ports, state.root.id, { changes: NO_CHANGES, idempotencyKey: token, keepData: true });
    return busy(state);
  }
  if (!isSound(state)) throw failure(state);
  return done();
}

export async function deleteChild(ports: Ports, parent: RootRecord, id: string): Promise<Progress<undefined>> {
  const state = await loadIfLive(ports, id);
  if (!state) return done();
  if (state.root.operation?.action === "DELETE") return busy(state);
  const requestKey = `delete ${turnOf(parent)}`;
  if (state.root.requestKey === requestKey) throw failure(state);
  return changeStack(ports, id, async (ledger, child) => {
    const leaving = await leavingUsers(ports, parent, child);
    if (leaving) return waiting(`the stack ${nameOf(leaving)} still uses the stack ${nameOf(child)}`);
    ledger.patchRoot({ requestKey });
    return (await beginDelete(ports, ledger)) && busy(child);
  });
}

export async function setSuspended(
  ports: Ports,
  parent: RootRecord,
  id: string,
  suspended: boolean,
): Promise<Progress<undefined>> {
  const state = await loadIfLive(ports, id);
  if (!state) return MISSING;
  if (state.root.operation) return busy(state);
  const { action, status } = recordOf(state);
  const isHalfway = status === "FAILED" && (action === "SUSPEND" || action === "RESUME");
  if (!isHalfway && Boolean(state.root.suspended) === suspended) return done();
  const own = await ports.journal.load(parent.id);
  if (isHalfway && own && (recordOf(state).updatedAt ?? 0) >= (recordOf(own).updatedAt ?? 0)) throw failure(state);
  await actOnStack(ports, id, suspended ? "SUSPEND" : "RESUME");
  return busy(state);
}

/** A user of the child that is on its way out too, and is worth waiting for. One that is staying is an error. */
async function leavingUsers(ports: Ports, parent: RootRecord, child: State): Promise<State | undefined> {
  const users = (await dependantsOf(ports, child)).filter(({ state, partUid }) => {
    if (state.root.id !== parent.id) return true;
    return [...state.tables.resources.values()].some(({ retired, parts }) => !retired && parts.includes(partUid));
  });
  const own = users.length > 0 && parent.operation?.action !== "UPDATE" && (await ports.journal.load(parent.id));
  const family = own ? await familyOf(ports, own) : undefined;
  const staying = users.filter(({ state: { root } }) => root.operation?.action !== "DELETE" && !family?.has(root.id));
  if (staying.length > 0) throw inUse(nameOf(child), staying);
  return users[0]?.state;
}

function lineageOf({ madeBy }: RootRecord, { digest }: ChildRequest): string[] {
  const above = madeBy?.lineage ?? [];
  if (above.length < LIMITS.proxyDepth && !above.includes(digest)) return [...above, digest];
  const message = `Stacks may deploy one another ${LIMITS.proxyDepth} deep at most, and none may repeat one above it. Does a blueprint deploy itself?`;
  throw new OperationError("NotSupported", message);
}

async function firstFreeName(ports: Ports, project: string, stem: string, id: string): Promise<string> {
  for (let number = 0; ; number++) {
    const holder = await ports.catalog.holder(project, `${stem}-${number}`);
    if (!holder || holder.rootId === id) return `${stem}-${number}`;
  }
}

function keyOf(parent: RootRecord, request: ChildRequest): string {
  return `${settingsOf(request)} ${turnOf(parent)}`;
}

function settingsOf({ digest, tags, secretParameters }: ChildRequest): string {
  return derivedUuid(digest, JSON.stringify([tags, secretParameters]));
}

/** A rollback has the id of the operation that it undoes. */
function turnOf({ operation }: RootRecord): string {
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
