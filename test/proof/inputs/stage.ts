import { ROUTES } from "../../../functions/api/route-table.ts";
import { handle } from "../../signals/support.ts";
import { deployment, guestOf, host, script } from "../../software/support.ts";
import { hot, outputs, ref, value } from "../../support/templates.ts";
import { TOKEN, type World } from "../../support/world.ts";

export const isFull = Boolean(process.env.HEARTH_TEST_FULL);

/** Text that is in the staged stack, and that an outsider must never see. */
export const PRIVATE = "for-admin-only";

export const STAGED = hot(
  {
    host: host({ software_config_transport: "POLL_SERVER_HEAT" }),
    other: host({ software_config_transport: "POLL_SERVER_HEAT" }),
    config: script(PRIVATE),
    app: deployment({ signal_transport: "NO_SIGNAL" }),
    job: deployment({ config: ref("empty"), server: ref("other") }),
    empty: script("true"),
    handle: handle(),
    spare: handle(),
    note: value(PRIVATE),
  },
  { description: PRIVATE, ...outputs({ note: PRIVATE }) },
);

export async function call(world: World, method: string, path: string, token?: string, body?: string | Buffer) {
  const response = await fetch(world.host.url + path, {
    method,
    redirect: "manual",
    headers: token ? { "x-auth-token": token } : {},
    body: method === "GET" ? undefined : body,
  });
  return { status: response.status, text: await response.text() };
}

export async function mint(world: World, project: string, role: string, ttl_seconds?: number) {
  return JSON.parse((await call(world, "POST", "/tokens", TOKEN, JSON.stringify({ project, role, ttl_seconds }))).text);
}

/** Deploys a stack with something behind every kind of route, and gives the routes with its real ids filled in. */
export async function stage(world: World) {
  world.clock.holdLongWaits();
  await world.begin("s", STAGED);
  await (await (await guestOf(world, "other")).next("CREATE")).answer();
  const { id } = await world.settle("s");
  const get = async (path: string) => (await world.call("GET", path)).json;
  await world.call("PUT", "/secret?name=key", { value: PRIVATE });
  const snapshot = (await world.call("POST", `${world.path("s")}/snapshots`, {})).json.id;
  await world.settle("s");

  const state = () => world.host.ports.journal.load(id);
  const records = new Map([...(await state()).tables.resources.values()].map((one) => [one.name, one]));
  const guestToken = (name: string): string => records.get(name).choices.get("guest token").value;
  const ids = [
    ["/software_configs", records.get("config").physicalId],
    ["/software_deployments/metadata", records.get("host").physicalId],
    ["/software_deployments", records.get("app").physicalId],
    ["/tokens", (await mint(world, "admin", "reader")).id],
    ["", id],
  ];
  const words = {
    project: "admin",
    stack: "s",
    resource: "handle",
    output: "note",
    type: "OS::Heat::None",
    version: "heat_template_version.rocky",
    event: (await get(`${world.path("s")}/resources/handle/events`)).events[0].id,
    token: guestToken("handle"),
    snapshot,
  };
  const routes = ROUTES.map(({ method, path }) => ({
    method,
    path,
    name: `${method} ${path.replace("/v1/{project}", "").replace("/stacks/{stack}/{id}", "STACK")}`,
    url(changes = {}): string {
      const all = { ...words, id: ids.find(([start]) => path.includes(start))[1], ...changes };
      return path.replace(/\{(\w+)\}/g, (_, key) => all[key]) + (path.endsWith("/secret") ? "?name=key" : "");
    },
  }));
  return { routes, state, records, guestToken };
}
