import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { lambdaHosts } from "../../functions/lambda-hosts.ts";
import { listen } from "../../local/http.ts";

const REQUEST = { action: "learn-key", address: "host.example", port: 22 };
const ANSWER = { state: "answered", output: "ssh-ed25519 AAAA", errors: "" };

test.each([
  [200, {}, "answered"],
  [200, { "x-amz-function-error": "Unhandled" }, "interrupted"],
  [429, { "x-amzn-errortype": "TooManyRequestsException" }, "unreachable"],
  [500, { "x-amzn-errortype": "ServiceException" }, "interrupted"],
])("the host worker is invoked once, and %i %j is %s", async (status, headers, state) => {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push([request.url, await json(request)]);
    response.writeHead(status, { ...headers, connection: "close" }).end(JSON.stringify(ANSWER));
  });
  onTestFinished(() => void server.close());
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const hosts = lambdaHosts("worker", { endpoint: await listen(server, 0), region: "us-east-1", credentials });
  expect((await hosts(REQUEST)).state).toBe(state);
  expect(calls).toEqual([["/2015-03-31/functions/worker/invocations", REQUEST]]);
});
