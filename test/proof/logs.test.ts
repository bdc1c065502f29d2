import { expect, onTestFinished, test } from "vitest";
import { startHost } from "../../local/host.ts";
import { newGuestToken } from "../../shared/engine/guest-token.ts";
import { newRootId } from "../../shared/engine/stack-id.ts";
import { COUNTED, jsonLog } from "../../shared/log.ts";
import { memoryTable } from "../support/memory-table.ts";
import { hot } from "../support/templates.ts";
import { VirtualClock } from "../support/virtual-clock.ts";
import { TOKEN } from "../support/world.ts";

test("a request's id leads to its operation and how that ended, or to the cause of its 500", async () => {
  const lines = [];
  const log = jsonLog((line) => lines.push(JSON.parse(line)));
  const host = await startHost({
    sandbox: true,
    database: memoryTable(),
    clock: new VirtualClock(),
    token: TOKEN,
    log,
  });
  onTestFinished(host.close);
  const headers = { "x-auth-token": TOKEN, "content-type": "application/json" };
  const template = hot({ bad: { type: "OS::Heat::TestResource", properties: { fail: true } } });
  const body = JSON.stringify({ stack_name: "web", template, disable_rollback: false });
  const created = await fetch(`${host.url}/v1/p/stacks`, { method: "POST", headers, body });
  const stack = (await created.json()).stack.id;
  await expect.poll(() => lines.length, { timeout: 20_000 }).toBe(2);
  const requestId = created.headers.get("x-openstack-request-id");
  expect(lines).toMatchObject([
    { level: "INFO", message: "An operation began", requestId, stack, operation: expect.any(String) },
    { message: COUNTED.OperationsFailed, stack, operation: lines[0].operation, status: "ROLLBACK_COMPLETE" },
  ]);

  const token = newGuestToken(stack, "7");
  const error = Object.assign(new Error(`No answer from /guest/${token}/signal`), { request: "planted" });
  host.ports.deployments.get = () => Promise.reject(error);
  const failed = await fetch(`${host.url}/v1/p/stacks/web/${stack}/template`, { headers });
  const failedId = failed.headers.get("x-openstack-request-id");
  expect(await failed.text()).toContain(failedId);
  expect(lines[2]).toMatchObject({ level: "ERROR", requestId: failedId, stack });

  log("Something failed", { stack: newRootId(), error });
  expect(lines[3].error).toContain("No answer from");
  expect(JSON.stringify(lines)).not.toMatch(new RegExp(`planted|${token.slice(-48)}`));
});
