import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { FIXED_TOKEN, useApi } from "./client.ts";

const api = useApi();

function signIn(identity, project = undefined) {
  return api.call("POST", "/v3/auth/tokens", {
    token: "",
    body: { auth: { identity, scope: project && { project } } },
  });
}

test.each([
  ["token", (id) => ({ id })],
  ["application_credential", (secret) => ({ id: "any", secret })],
  ["password", (password) => ({ user: { name: "any", password } })],
])("the method %s gives a catalog", async (method, credential) => {
  const token = await api.token("a b", "reader");
  const { status, headers, json } = await signIn({ methods: [method], [method]: credential(token) });
  expect([status, headers.get("x-subject-token")]).toEqual([201, token]);
  expect(json.token).toMatchObject({ project: { id: "a b" }, roles: [{ name: "reader" }] });
  const [{ type, endpoints }] = json.token.catalog;
  expect(type).toBe("orchestration");
  expect(endpoints.filter((one) => one.interface === "public")).toMatchObject(
    ["eu-west-1", "RegionOne"].map((region) => ({ region, url: `${api.url}/v1/a%20b` })),
  );
  expect((await signIn({ [method]: credential(`${token}x`) })).status).toBe(401);
  expect((await signIn({ [method]: credential(token) }, { name: "other" })).status).toBe(401);
});

test("the server's own token must be told its project", async () => {
  const projectOf = async (...request) => (await signIn(...request)).json.token.project.id;
  expect(await projectOf({ token: { id: FIXED_TOKEN } }, { id: "p" })).toBe("p");
  expect(await projectOf({ application_credential: { id: "q", secret: FIXED_TOKEN } })).toBe("q");
  expect((await signIn({ token: { id: FIXED_TOKEN } })).status).toBe(400);
  expect((await signIn({ token: { id: FIXED_TOKEN } }, { id: "a/b" })).status).toBe(400);
  expect((await signIn({ totp: {} })).json.error.message).toContain("must hold a Hearth token");
});

test("tokens are listed while they are in force, and revoked by id", async () => {
  await api.token("listed", "reader", 1);
  const token = await api.token("listed", "deployer");
  api.now += 1000;
  const id = createHash("sha256").update(token).digest("hex");
  const listed = () => api.get("/tokens?project=listed");
  expect((await listed()).tokens).toEqual([
    { id, project: "listed", role: "deployer", expires_at: expect.any(String) },
  ]);

  const mistaken = await api.call("DELETE", `/tokens/${token}`);
  expect([mistaken.status, mistaken.text.includes(token)]).toEqual([404, false]);
  expect((await api.call("GET", "/v1/listed/stacks", { token })).status).toBe(200);
  expect((await api.call("DELETE", `/tokens/${id}`)).status).toBe(204);
  expect((await api.call("GET", "/v1/listed/stacks", { token })).status).toBe(401);
  expect((await signIn({ token: { id: token } })).status).toBe(401);
  expect(await listed()).toEqual({ tokens: [] });
});
