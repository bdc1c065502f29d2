import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { lambdaDispatch } from "../../functions/lambda-relays.ts";
import { listen } from "../../local/http.ts";
import { localKeyWrapper, memoryBlobs } from "../../local/storage.ts";
import { longCallPart } from "../../shared/hosts/long-call.ts";
import { createLongCalls, RELAY_MARGIN_MS, relay } from "../../shared/hosts/relay.ts";
import { Items } from "../../shared/store/items.ts";
import { createStore } from "../../shared/store/store.ts";
import { memoryTable } from "../support/memory-table.ts";

const KEY = { rootId: "root", token: "token" };
const REQUEST = { action: "run", program: "tell-nobody", timeLimitMs: 60_000 };
const ANSWER = { state: "answered", output: "tell-nobody either", errors: "" };

const part = longCallPart({
  name: "test.call",
  label: "call",
  request: () => REQUEST,
  read: ({ output }, _spec, id) => ({ id, output }),
});

/** As on AWS, where only the time tells that a relay has stopped. The test runs the relays itself. */
function rig() {
  const database = memoryTable();
  const state = { now: 0, dispatched: 0, sent: 0 };
  const now = () => state.now;
  const { calls } = createStore({ ...database, blobs: memoryBlobs(), keys: localKeyWrapper(randomBytes(32)), now });
  const relays = { dispatch: async () => state.dispatched++, mayBeRunning: (_key, endsBy) => now() < endsBy };
  const step = { token: KEY.token, longCall: createLongCalls(calls, relays, now)(KEY) };
  const run = (reply) => relay(calls, async () => ++state.sent && reply(), KEY);
  const stored = () => new Items(database.dynamo, database.table).get({ pk: "calls#root", sk: "token" });
  return { state, step, run, stored };
}

test("a call is sent once however often it is started and relayed, and is sealed throughout", async () => {
  const { state, step, run, stored } = rig();
  expect(await part.find(step)).toEqual([]);
  await part.create(step);
  expect(Buffer.from((await stored()).record.bytes).includes("tell-nobody")).toBe(false);
  expect(await part.find(step)).toEqual(["token"]);
  await Promise.all([run(() => ANSWER), run(() => ANSWER)]);
  await part.create(step);
  await run(() => ANSWER);
  expect(await part.converge(step, "id")).toEqual({ state: "done", result: { id: "id", output: ANSWER.output } });
  expect(state.sent).toBe(1);
  expect(Buffer.from((await stored()).record.bytes).includes("tell-nobody")).toBe(false);
  await part.delete(step);
  expect(await stored()).toBeUndefined();
});

test("a call that no relay takes is dispatched again, and one whose relay dies has an unknown outcome", async () => {
  const { state, step, run } = rig();
  await part.create(step);
  await part.converge(step, "id");
  expect(state.dispatched).toBe(1);
  state.now += 15_000;
  await part.converge(step, "id");
  expect(state.dispatched).toBe(2);

  await expect(run(() => Promise.reject(new Error("killed")))).rejects.toThrow("killed");
  await run(() => ANSWER);
  state.now += REQUEST.timeLimitMs + RELAY_MARGIN_MS - 1;
  expect((await part.converge(step, "id")).state).toBe("waiting");
  state.now += 1;
  await expect(part.converge(step, "id")).rejects.toThrow("The outcome of the call is unknown");
  expect(state).toMatchObject({ sent: 1, dispatched: 2 });
});

test("a deleted call is not sent late, and a late reply leaves no record", async () => {
  const { state, step, run, stored } = rig();
  await part.create(step);
  await part.delete(step);
  await run(() => ANSWER);
  expect(state.sent).toBe(0);
  await part.create(step);
  await run(() => part.delete(step).then(() => ANSWER));
  expect([state.sent, await stored()]).toEqual([1, undefined]);
});

test("the relay is invoked asynchronously, with keys only", async () => {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push([request.headers["x-amz-invocation-type"], await json(request)]);
    response.writeHead(calls.length > 1 ? 500 : 202, { connection: "close" }).end();
  });
  onTestFinished(() => void server.close());
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const endpoint = await listen(server, 0);
  const dispatch = lambdaDispatch("relay", { endpoint, region: "us-east-1", credentials, maxAttempts: 1 });
  await dispatch(KEY);
  expect(calls).toEqual([["Event", KEY]]);
  await expect(dispatch(KEY)).rejects.toMatchObject({ outcome: "unknown" });
});
