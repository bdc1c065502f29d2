import { afterAll, beforeAll } from "vitest";
import { createApiHandler } from "../../functions/api/handler.ts";
import { type Listening, serveHttp } from "../../local/http.ts";
import { NOON, resourceRecord, rootRecord, useTable } from "../store/fixtures.ts";

export const FIXED_TOKEN = "fixed-token";

/** The API over a real store and no engine, so that a test can lay down any state and read it through HTTP. */
export function useApi() {
  const table = useTable();
  const api = {
    url: "",
    now: NOON,
    logs: [],
    services: undefined,

    /** A path with no leading slash follows `/v1/p/`. A string or buffer body is sent as it is. */
    async call(method, path, { body = undefined, token = FIXED_TOKEN } = {}) {
      const response = await fetch(new URL(path, `${api.url}/v1/p/`), {
        method,
        redirect: "manual",
        headers: token ? { "x-auth-token": token } : {},
        body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      });
      const text = await response.text();
      return { status: response.status, headers: response.headers, text, json: text && JSON.parse(text) };
    },

    async get(path, options = {}) {
      return (await api.call("GET", path, options)).json;
    },

    async token(project, role, ttl_seconds = undefined) {
      return (await api.call("POST", "/tokens", { body: { project, role, ttl_seconds } })).json.token;
    },

    /** Stores a root stack, and returns its path. */
    async lay(stack, { root = {}, nested = [], resources = [], events = [] } = {}) {
      const { journal, catalog } = api.services.ports;
      const record = rootRecord(stack.id, root);
      const changes = {
        stacks: new Map([stack, ...nested].map((one) => [one.id, one])),
        resources: new Map(resources.map((fields) => resourceRecord(...fields)).map((one) => [one.uid, one])),
      };
      await journal.append(undefined, { root: record, changes, events });
      await catalog.reserve(record.project, stack.name, { rootId: stack.id, at: NOON });
      await catalog.putHead({ sequence: 1, project: record.project, tags: record.tags, stack });
      return `stacks/${stack.name}/${stack.id}`;
    },
  };
  let server: Listening;
  beforeAll(async () => {
    const now = () => api.now;
    const log = (_message, fields) => api.logs.push(fields);
    const { tokens, ...store } = table.open({ now });
    api.services = {
      ports: { ...store, now, log, install: "test", region: "eu-west-1" },
      tokens,
      fixedToken: FIXED_TOKEN,
    };
    server = await serveHttp(createApiHandler(api.services), 0, log);
    api.url = server.url;
  });
  afterAll(() => server.close());
  return api;
}
