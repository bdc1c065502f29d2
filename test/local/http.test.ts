import { once } from "node:events";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serveHttp } from "../../local/http.ts";
import { LIMITS } from "../../shared/limits.ts";

async function serve(answer = () => ({ statusCode: 201, headers: { location: "/there" }, body: "ünï" })) {
  const events = [];
  const logs = [];
  async function handler(event) {
    events.push(event);
    return answer();
  }
  const { url, close } = await serveHttp(handler, 0, (_message, { error }) => logs.push(error));
  onTestFinished(close);
  return { url, events, logs };
}

test("a request becomes API Gateway's event, and the result becomes the response", async () => {
  const { url, events } = await serve();
  const response = await fetch(`${url}/a%20b?x=1&x=2?`, { method: "PUT", headers: { "X-Auth-Token": "t" }, body: "é" });
  expect(events).toMatchObject([
    {
      version: "2.0",
      rawPath: "/a%20b",
      rawQueryString: "x=1&x=2?",
      headers: { "x-auth-token": "t" },
      requestContext: { http: { method: "PUT" } },
      body: "w6k=",
      isBase64Encoded: true,
    },
  ]);
  expect([response.status, response.headers.get("location"), await response.text()]).toEqual([201, "/there", "ünï"]);
});

test.each([
  [LIMITS.requestBytes, 201],
  [LIMITS.requestBytes + 1, 413],
  [LIMITS.requestBytes * 3, 413],
])("a body of %i bytes gets %i", async (size, status) => {
  const { url } = await serve();
  expect((await fetch(url, { method: "POST", body: Buffer.alloc(size) })).status).toBe(status);
});

test.each([
  ["localhost:8004", 201],
  ["hearth.example", 403],
  ["localhost.example", 403],
])("the Host header %s gets %i", async (host, status) => {
  const { url } = await serve();
  const [response] = await once(get(url, { headers: { host } }), "response");
  expect(response.resume().statusCode).toBe(status);
});

test("a handler's error is logged and not sent", async () => {
  const { url, logs } = await serve(() => {
    throw new Error("private detail");
  });
  const response = await fetch(url);
  expect(response.status).toBe(500);
  expect(await response.text()).not.toContain("private detail");
  expect(logs).toEqual([expect.stringContaining("private detail")]);
});
