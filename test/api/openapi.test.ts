import { readFileSync } from "node:fs";
import { Validator } from "@seriousme/openapi-schema-validator";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { ROUTES } from "../../functions/api/route-table.ts";
import { useApi } from "./client.ts";

const api = useApi();
const spec = load(readFileSync(new URL("../../docs/openapi.yaml", import.meta.url), "utf8"));
const operations = Object.entries(spec.paths).flatMap(([path, { parameters = [], ...item }]) =>
  Object.entries(item).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path,
    inPath: parameters,
  })),
);

test("the file is valid OpenAPI", async () => {
  expect(await new Validator().validate(structuredClone(spec))).toEqual({ valid: true });
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const { path, inPath } of operations) {
    const names = inPath.map(({ $ref }) => `{${spec.components.parameters[$ref.split("/").at(-1)].name}}`);
    expect(names).toEqual(path.match(/\{\w+\}/g) ?? []);
  }
});

test("it has the router's routes, and no others", () => {
  const lines = (routes) => routes.map(({ method, path }) => `${method} ${path}`).sort();
  expect(lines(operations)).toEqual(lines(ROUTES));
});

test("each route admits the callers that it names, and refuses the rest", async () => {
  const tokens = ["", await api.token("p", "reader"), await api.token("p", "deployer")];
  const refusals = {
    anyone: [],
    reader: [401],
    deployer: [401, 403],
    operator: [401, 403, 403],
    guest: [401, 401, 401],
  };
  for (const { method, path, security = spec.security } of operations) {
    const role = security.find(({ token }) => token)?.token[0] ?? "anyone";
    const replies = await Promise.all(
      tokens.map((token) => api.call(method, path.replace(/\{\w+\}/g, "p"), { token })),
    );
    const statuses = replies.map(({ status }) => (status === 401 || status === 403 ? status : undefined));
    expect([method, path, statuses]).toEqual([method, path, tokens.map((_, index) => refusals[role][index])]);
  }
});
