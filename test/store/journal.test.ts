import { expect, test } from "vitest";
import { newRootId } from "../../shared/engine/stack-id.ts";
import type { State } from "../../shared/engine/state.ts";
import { bulk, rootRecord, stackEvent, useTable } from "./fixtures.ts";

const table = useTable();
const OPERATION = {
  id: "o",
  action: "CREATE",
  phase: "deploy",
  deadline: 0,
  epoch: 1,
  epochStartedAt: 0,
  idleEpochs: 0,
};

function entry(id, key, answer, { events = [], running = true } = {}) {
  return {
    root: rootRecord(id, { operation: running ? OPERATION : undefined }),
    changes: { lookups: new Map([[key, answer === undefined ? undefined : { answer, pinned: false }]]) },
    events: events.map((name) => stackEvent(id, name)),
  };
}

async function grow(journal, id, count, base = undefined) {
  let state = base;
  for (let n = 0; n < count; n++) state = await journal.append(state, entry(id, `k${n % 7}`, n, { events: [`e${n}`] }));
  return state;
}

/** A store whose calls to DynamoDB go through `intercept`. */
function through(intercept) {
  const { dynamo } = table.options();
  return table.open({ dynamo: { send: (command) => intercept(command, () => dynamo.send(command)) } });
}

/** A journal that lists how many items each of its calls read. */
function metered() {
  const reads = [];
  const { journal } = through(async (_command, send) => {
    const output = await send();
    reads.push(output.Count ?? 1);
    return output;
  });
  return { journal, reads };
}

async function take(events, most = Infinity) {
  const taken = [];
  for await (const event of events) if (taken.push(event) === most) break;
  return taken;
}

test("another process reads exactly what was appended", async () => {
  const id = newRootId();
  const { journal } = table.open();
  expect(await journal.load(id)).toBeUndefined();
  const value = new Map([
    ["2", 2n ** 70n],
    ["1", [1, -0, NaN, undefined, "日本語 \ud800"]],
    ["__proto__", null],
  ]);
  let state = await journal.append(undefined, entry(id, "kept", value));
  state = await journal.append(state, entry(id, "dropped", 1));
  state = await journal.append(state, entry(id, "dropped", undefined));

  const loaded = await table.open().journal.load(id);
  expect(loaded).toStrictEqual(state);
  expect([...loaded.tables.lookups.keys()]).toEqual(["kept"]);
  expect([...loaded.tables.lookups.get("kept").answer]).toStrictEqual([...value]);
});

test.each([
  ["small", () => String(Math.random())],
  ["oversized", bulk],
])("of racing writers of %s entries one wins, and its entry is the one kept", async (_size, make) => {
  const id = newRootId();
  const results = await Promise.all(
    [1, 2, 3, 4].map(() => table.open().journal.append(undefined, entry(id, "k", make()))),
  );
  const winners = results.filter(Boolean);
  expect(winners).toHaveLength(1);
  expect(await table.open().journal.load(id)).toEqual(winners[0]);
});

test("a put that is sent twice is not mistaken for a lost race", async () => {
  const { journal, inbox } = through((_command, send) => send().then(send));
  const id = newRootId();
  expect(await journal.append(undefined, entry(id, "k", 1))).toMatchObject({ sequence: 1 });
  expect(await journal.append(undefined, entry(id, "k", 1))).toBeUndefined();
  expect(await inbox.claim(id, { key: "step", report: { state: "claimed", at: 1 } })).toBe(true);
});

test("reads stay small as history grows", async () => {
  const id = newRootId();
  const writer = table.open().journal;
  let state = await grow(writer, id, 1);
  const [behind, cold] = [metered(), metered()];
  await behind.journal.load(id);
  state = await grow(writer, id, 202, state);

  expect(await cold.journal.load(id)).toEqual(state);
  expect(cold.reads.splice(0)).toEqual([1, 3]);
  behind.reads.length = 0;
  expect(await behind.journal.load(id)).toEqual(state);
  expect(behind.reads).toEqual([100, 1, 3]);

  state = await grow(writer, id, 2, state);
  expect(await cold.journal.load(id)).toEqual(state);
  expect(cold.reads.splice(0)).toEqual([2]);

  const all = await take(writer.events(id, {}));
  expect(all).toHaveLength(205);
  expect(await take(cold.journal.events(id, { after: all[150].id }), 2)).toEqual(all.slice(151, 153));
  expect(await take(cold.journal.events(id, { reverse: true }), 1)).toEqual(all.slice(-1));
  expect(cold.reads).toEqual([8, 8]);
});

test("the end of an operation leaves a snapshot, however large", async () => {
  const id = newRootId();
  const { journal } = table.open();
  const state = await journal.append(await grow(journal, id, 3), entry(id, "big", bulk(), { running: false }));
  const cold = metered();
  expect(await cold.journal.load(id)).toEqual(state);
  expect(cold.reads).toEqual([1, 0]);
});

test("a snapshot that fails is logged, and the append stands", async () => {
  const id = newRootId();
  const base = await table.open().journal.append(undefined, entry(id, "big", bulk()));
  const logs = [];
  const blobs = { ...table.options().blobs, put: () => Promise.reject(new Error("disk full")) };
  const { journal } = table.open({ blobs, log: (_message, fields) => logs.push(fields.error) });
  const state = await journal.append(base, entry(id, "k", 1, { running: false }));
  expect(logs).toEqual(["Error: disk full"]);
  expect(await table.open().journal.load(id)).toEqual(state);
});

test("a query that misses an entry gives the state before it", async () => {
  const id = newRootId();
  await grow(table.open().journal, id, 3);
  const { journal } = through(async (_command, send) => {
    const output = await send();
    return { ...output, Items: output.Items?.toSpliced(1, 1) };
  });
  const state = await journal.load(id);
  expect([state.sequence, [...state.tables.lookups.keys()]]).toEqual([1, ["k0"]]);
});

test("events resume from every marker, in both directions", async () => {
  const id = newRootId();
  const { journal } = table.open();
  const groups = [["a", "b"], [], [..."cdefghijklmnopqrst"], [bulk()], ["u"]];
  let state: State | undefined;
  for (const events of groups) state = await journal.append(state, entry(id, "k", 1, { events }));

  const all = await take(journal.events(id, {}));
  expect(all.map((event) => event.resourceName)).toEqual(groups.flat());
  const ids = all.map((event) => event.id);
  const idsFrom = async (options) => (await take(journal.events(id, options))).map((event) => event.id);
  for (const [index, after] of ids.entries()) {
    expect(await idsFrom({ after })).toEqual(ids.slice(index + 1));
    expect(await idsFrom({ after, reverse: true })).toEqual(ids.slice(0, index).reverse());
  }
});
