import assert from "node:assert/strict";
import type { Story } from "./crash-stacks.ts";
import { assertNothingLeft, assertShape, assertSound } from "./invariants.ts";
import { type Aftermath, Death, type Point } from "./invocation.ts";
import { Rig, type RigOptions } from "./rig.ts";
import { shapeOf } from "./shape.ts";

const ACTS: readonly { status: string; send: (rig: Rig, story: Story, id: string) => Promise<unknown> }[] = [
  { status: "CREATE_COMPLETE", send: (rig, { first }) => rig.create("shop", first) },
  { status: "UPDATE_COMPLETE", send: (rig, { second }, id) => rig.update(id, second) },
  { status: "ROLLBACK_COMPLETE", send: (rig, { doomed }, id) => rig.update(id, doomed, { rollsBack: true }) },
  { status: "DELETE_COMPLETE", send: (rig, _, id) => rig.remove(id) },
];

/** What one operation did, and left. */
export interface Outcome {
  /** Such as `worker after RunInstances #2`. */
  readonly points: readonly string[];
  readonly shape: readonly string[];
  readonly histories: readonly string[];
}

export interface Crashes {
  /** Where to die, for each operation. One with no entry is left out, unless it is the delete or a later one needs it. */
  readonly at: readonly (readonly string[])[];
  readonly aftermath: Aftermath;
  readonly expected: readonly Outcome[];
}

/** Takes a stack through a create, an update, a rollback and a delete, and checks every invariant after each. */
export async function live(story: Story, options: RigOptions, crashes?: Crashes) {
  const rig = new Rig(options);
  const outcomes: Outcome[] = [];
  const tokens: unknown[] = [];
  void story.guest?.(rig);
  for (const [i, { status, send }] of ACTS.entries()) {
    const at = crashes?.at[i] ?? [];
    const isDelete = i === ACTS.length - 1;
    if (crashes && !isDelete && crashes.at.slice(i).every((later) => later.length === 0)) continue;
    const points = watch(rig, tokens, at, crashes?.aftermath);
    try {
      const told = eventsOf(rig).length;
      await sendUntilRecorded(rig, () => send(rig, story, rootIdOf(rig)));
      const outcome = { points, shape: shapeOf(rig.sandbox), histories: historiesOf(eventsOf(rig).slice(told)) };
      assert.equal(
        rig.status(rootIdOf(rig)),
        status,
        eventsOf(rig).findLast((event) => event.status === "FAILED")?.reason,
      );
      assertSound(rig);
      assert.deepEqual(
        rig.logs.filter(({ error }) => error),
        [],
      );
      assert.deepEqual([...rig.store.messages.keys()], [], "A report was left in the inbox.");
      assert.deepEqual(
        at.filter((point) => !points.includes(point)),
        [],
        "A crash point was never reached.",
      );
      if (i === 0) assertDependenciesFirst(rig);
      if (isDelete) assertNothingLeft(rig);
      const expected = outcomes.length === i && crashes?.expected[i];
      if (expected) assert.deepEqual([outcome.shape, outcome.histories], [expected.shape, expected.histories]);
      outcomes.push(outcome);
    } catch (error) {
      const where = ACTS.slice(0, i + 1).map((act, j) => `${act.status}: ${crashes?.at[j]?.join(", ") || "no crash"}`);
      throw new Error(`${crashes?.aftermath} on the way to\n${where.join("\n")}\n${error}`, { cause: error });
    }
  }
  return { outcomes, repeatedToken: new Set(tokens).size < tokens.length };
}

/** Names each point as it is passed, notes each ClientToken that the cloud got, and dies where it is asked to. */
function watch(rig: Rig, tokens: unknown[], at: readonly string[], aftermath: Aftermath = "outage"): string[] {
  const points: string[] = [];
  const counts = new Map<string, number>();
  rig.hook = ({ invocation, when, kind, name, args }: Point) => {
    if (kind === "read") return;
    const { ClientToken } = Object(args[0]);
    if (when === "after" && ClientToken) tokens.push(ClientToken);
    const call = `${invocation.actor} ${when} ${name}`;
    counts.set(call, (counts.get(call) ?? 0) + 1);
    const point = `${call} #${counts.get(call)}`;
    points.push(point);
    if (at.includes(point)) invocation.die(aftermath);
  };
  return points;
}

/** A request that got no answer either runs to its end by itself, or leaves no trace. Only then is it sent again. */
async function sendUntilRecorded(rig: Rig, send: () => Promise<unknown>): Promise<void> {
  const { names, states } = rig.store;
  const [before, held] = [states.get(rootIdOf(rig)), [...names.keys()]];
  const isUnanswered = (await send()) instanceof Death;
  const shape = isUnanswered ? shapeOf(rig.sandbox) : [];
  await rig.settle();
  if (!isUnanswered || states.get(rootIdOf(rig)) !== before) return;
  assertSound(rig);
  assertShape(rig, shape);
  assert.deepEqual([...names.keys()], held, "A name is held for a stack that never came to be.");
  await sendUntilRecorded(rig, send);
}

function rootIdOf({ store }: Rig): string {
  return [...store.states.keys()][0] ?? "";
}

function eventsOf(rig: Rig) {
  return rig.store.events(rootIdOf(rig));
}

/** Each resource's statuses in order. A crash may change which of two goes first, but not what either goes through. */
function historiesOf(events: ReturnType<typeof eventsOf>): string[] {
  const histories = new Map<string, string>();
  for (const { stackId, resourceName, resourceType, action, status } of events) {
    const key = `${stackId}/${resourceName}`;
    histories.set(key, `${histories.get(key) ?? resourceType} ${action}_${status}`);
  }
  return [...histories.values()].sort();
}

function assertDependenciesFirst(rig: Rig): void {
  const told = eventsOf(rig).map(({ stackId, resourceName, status }) => `${stackId}/${resourceName} ${status}`);
  for (const { stackId, name, dependsOn } of rig.store.states.get(rootIdOf(rig))?.tables.resources.values() ?? []) {
    const earlier = told.slice(0, told.indexOf(`${stackId}/${name} IN_PROGRESS`));
    for (const other of dependsOn)
      assert.ok(earlier.includes(`${stackId}/${other} COMPLETE`), `${name} began before ${other} ended.`);
  }
}
