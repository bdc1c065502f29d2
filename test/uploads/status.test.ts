import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { eventBridgePublisher } from "../../functions/event-bridge.ts";
import { listen } from "../../local/http.ts";
import { resume } from "../../shared/engine/resume.ts";
import { showing } from "./events.ts";
import { eventually, startRig } from "./rig.ts";

test("an operation ends while publishing fails, and its status changes are published afterwards", async () => {
  const published = new Map();
  let isDown = true;
  const rig = await startRig({
    async publish(changes) {
      if (isDown) throw new Error("down");
      for (const change of changes) published.set(change.event_id, change);
    },
  });
  onTestFinished(rig.host.close);
  const { status, stack } = await rig.deploy("p/web.yaml", showing("x"));
  expect(status).toBe("COMPLETE");

  isDown = false;
  await eventually(async () => {
    await resume(rig.ports);
    expect(await rig.ports.catalog.pending()).toEqual([]);
  });
  const common = { project: "p", stack_id: stack.id, stack_name: "web" };
  expect([...published.values()].map(({ event_id, time, ...rest }) => rest)).toEqual([
    { ...common, stack_status: "CREATE_IN_PROGRESS" },
    { ...common, stack_status: "CREATE_COMPLETE" },
  ]);
});

test("EventBridge gets ten entries at a time, and one that it does not take is a failure", async () => {
  const sizes = [];
  const server = createServer(async (request, response) => {
    sizes.push((await json(request)).Entries.length);
    const Entries = [sizes.length < 2 ? { EventId: "1" } : { ErrorCode: "ThrottlingException" }];
    response.end(JSON.stringify({ Entries }));
  });
  const publish = eventBridgePublisher("blue", { endpoint: await listen(server, 0) });
  onTestFinished(() => server.close().closeAllConnections());
  await expect(publish(Array(11).fill({}))).rejects.toThrow("ThrottlingException");
  await expect(publish([{}])).rejects.toThrow("a moment ago");
  expect(sizes).toEqual([10, 1]);
});
