import { expect, test } from "vitest";
import { createApiHandler } from "../../functions/api/handler.ts";
import { ROUTES } from "../../functions/api/route-table.ts";
import { CloudError } from "../../shared/cloud/cloud-error.ts";
import { newRootId } from "../../shared/engine/stack-id.ts";
import { LIMITS } from "../../shared/limits.ts";
import { stackRecord } from "../store/fixtures.ts";
import { FIXED_TOKEN, useApi } from "./client.ts";

const api = useApi();
const GRANT = JSON.stringify({ project: "p", role: "reader" });

/** Calls the handler as API Gateway does, with its catch-all route's path parameter. */
async function invoke(method, rawPath, { services = {}, token = undefined, body = undefined, authorizer = undefined }) {
  const result = await createApiHandler({ ...api.services, ...services })({
    version: "2.0",
    rawPath,
    rawQueryString: "",
    pathParameters: { proxy: rawPath.slice(1) },
    headers: { host: "api.example", "x-auth-token": token },
    requestContext: { requestId: "request-1", http: { method, path: rawPath }, authorizer },
    body,
  });
  return { status: result.statusCode, json: JSON.parse(result.body) };
}

test("links are built from the host that the client named", async () => {
  expect((await invoke("GET", "/", {})).json.versions[0].links[0].href).toBe("https://api.example/v1/");
});

test("a name is found whether or not the gateway has decoded the path", async () => {
  const token = await api.token("p", "reader");
  for (const name of ["100% é", "a#b%"]) {
    for (const spelt of [name, encodeURIComponent(name)]) {
      const { status, json } = await invoke("GET", `/v1/p/stacks/${spelt}`, { token });
      expect([status, json.error.message]).toEqual([404, expect.stringContaining(`(${name})`)]);
    }
  }
});

test("a reader changes nothing", async () => {
  const token = await api.token("p", "reader");
  const harmless = /\/(validate|stacks\/preview|auth\/tokens)$/;
  for (const { method, path } of ROUTES.filter(({ method, path }) => method !== "GET" && !harmless.test(path))) {
    const { status } = await api.call(method, path.replace(/\{\w+\}/g, "p"), { token, body: GRANT });
    expect([method, path, status]).toEqual([method, path, path.startsWith("/guest/") ? 401 : 403]);
  }
});

test("another project's stack cannot be found", async () => {
  const stack = stackRecord(newRootId());
  const path = await api.lay(stack);
  const token = await api.token("q", "deployer");
  for (const project of ["p", "q"]) {
    for (const tail of [
      path,
      `${path}/events`,
      `${path}/resources`,
      `${path}/outputs`,
      `stacks/${stack.id}`,
      "stacks/web",
    ]) {
      expect((await api.call("GET", `/v1/${project}/${tail}`, { token })).status).toBe(404);
    }
    expect((await api.call("DELETE", `/v1/${project}/${path}`, { token })).status).toBe(404);
  }
  expect(await api.get("/v1/q/stacks", { token })).toEqual({ stacks: [] });
});

test("a token ends when its time is up", async () => {
  const token = await api.token("p", "deployer", 60);
  expect((await api.call("GET", "stacks", { token })).status).toBe(200);
  api.now += 60_000;
  expect((await api.call("GET", "stacks", { token })).status).toBe(401);
});

test("tokens are made for a signed request, and not for a deployer", async () => {
  const services = { fixedToken: undefined };
  const mint = (options) => invoke("POST", "/tokens", { services, body: GRANT, ...options });
  expect(await mint({ authorizer: { iam: { userArn: "arn" } } })).toMatchObject({
    status: 201,
    json: JSON.parse(GRANT),
  });
  expect((await mint({ token: await api.token("p", "deployer") })).status).toBe(403);
  expect((await mint({ token: FIXED_TOKEN })).status).toBe(403);
  expect((await mint({ services: { fixedToken: "" }, token: "" })).status).toBe(401);
});

test("errors have Heat's envelope", async () => {
  const message = "The Stack (ghost) could not be found.";
  expect(await api.get("stacks/ghost")).toEqual({
    code: 404,
    title: "Not Found",
    explanation: message,
    error: { type: "EntityNotFound", message, traceback: null },
  });
  expect(await api.get("nothing")).toEqual({ code: 404, title: "Not Found", explanation: "Hearth has no such route." });
  expect((await api.call("DELETE", "profile")).json).toMatchObject({
    code: 405,
    error: { type: "HTTPMethodNotAllowed" },
  });
  expect((await api.get("stacks/%E0%A4")).code).toBe(400);
  expect((await api.get(`stacks/${"a".repeat(3000)}`)).code).toBe(404);
});

test("the cap on a body counts bytes", async () => {
  const body = JSON.stringify({ vpc: "é".repeat(LIMITS.requestBytes / 2) });
  expect((await invoke("PUT", "/v1/p/profile", { token: FIXED_TOKEN, body })).status).toBe(413);
});

test.each([
  [new Error("table secret-name is gone"), 500, "The request failed. The server's log has the cause, under request-1."],
  [new CloudError("AuthFailure", "DescribeImages: AuthFailure", "refused"), 502, "DescribeImages: AuthFailure"],
  [new CloudError("Throttling", "DescribeImages: Throttling", "throttled"), 503, "DescribeImages: Throttling"],
])("%s is answered %i", async (error, code, message) => {
  api.logs.length = 0;
  const ports = { ...api.services.ports, profiles: { get: () => Promise.reject(error) } };
  const { json } = await invoke("GET", "/v1/p/profile", { services: { ports }, token: FIXED_TOKEN });
  expect(json).toMatchObject({ code, explanation: message, error: { message } });
  expect(api.logs.map((fields) => fields.error)).toEqual(code === 500 ? [error.stack] : []);
});
