import fc from "fast-check";
import { expect, test } from "vitest";
import { hot, value } from "../../support/templates.ts";
import { startWorld, TOKEN } from "../../support/world.ts";
import { mutatedText, mutatedTree, oddValue, sample, WORDS } from "./mutate.ts";
import { call, stage } from "./stage.ts";

const OPERATION = {
  stack_name: "t",
  template: hot({ a: value({ get_param: "p" }) }, { parameters: { p: { type: "string" } } }),
  files: { "env.yaml": { parameter_defaults: { p: "a" }, resource_registry: { "My::*": "OS::*", resources: {} } } },
  environment_files: ["env.yaml"],
  parameters: { p: "b" },
  tags: ["a"],
  timeout_mins: 5,
  disable_rollback: true,
};
const ADOPTION = { stack_name: "u", adopt_stack_data: { template: hot({}), environment: {}, resources: {} } };
const SIGNAL = { status: "SUCCESS", id: "1", reason: "r", data: "d", deploy_status_code: 0, deploy_stdout: "o" };

/** Sound bodies, for the first pattern that a route's path matches. */
const BODIES: [RegExp, object[]][] = [
  [/auth/, [{ auth: { identity: { token: { id: TOKEN } }, scope: { project: { name: "admin" } } } }]],
  [/tokens/, [{ project: "p", role: "reader", ttl_seconds: 60 }]],
  [/signal|results/, [SIGNAL, { Status: "SUCCESS", UniqueId: "1", Reason: "r", Data: "d" }, { unset_hook: "x" }]],
  [/profile/, [{ images: { a: "ami-1" }, flavors: { b: "t3.small" }, external_networks: ["public"] }]],
  [/secret/, [{ value: "v" }]],
  [/actions/, [{ check: null }, { cancel_update: null }]],
  [/snapshots/, [{ name: "n" }]],
  [/resources/, [{ mark_unhealthy: true, resource_status_reason: "r" }]],
  [/./, [OPERATION, { ...OPERATION, clear_parameters: ["p"], environment: { parameters: { p: 1 } } }, ADOPTION]],
];

const KEYS = `limit marker sort_keys sort_dir nested_depth show_deleted show_nested tags name status action id type
  resource_name resource_status with_detail with_attr resolve_outputs template_type server_id instance project`;
const word = fc
  .constantFrom(...WORDS, "true", "1", "asc", "created_at", "event_time")
  .map((text) => (text === "%" ? "%E0%" : encodeURIComponent(text.toWellFormed())));
const query = fc
  .array(fc.tuple(fc.constantFrom(...KEYS.split(/\s+/)), word), { maxLength: 2 })
  .map((pairs) => pairs.map((pair) => pair.join("=")).join("&"));
const PARAMETERS = ["project", "stack", "id", "resource", "output", "event", "snapshot", "type", "version", "token"];
const pathChange = fc.tuple(fc.constantFrom(...PARAMETERS), word).map((entry) => Object.fromEntries([entry]));

test("no path, query, body or signal gets a 500", async () => {
  const world = await startWorld();
  const { routes, guestToken } = await stage(world);
  // What destroys the staged stack goes last, so that the other routes find it.
  const harm = ({ method, path }) =>
    method === "DELETE" ? 2 : method !== "GET" && /\{id\}$|profile/.test(path) ? 1 : 0;
  const faults = [];
  let count = 0;
  for (const route of routes.toSorted((a, b) => harm(a) - harm(b))) {
    const [, sound] = BODIES.find(([pattern]) => pattern.test(route.path));
    const json = fc.oneof({ arbitrary: mutatedTree(sound), weight: 6 }, oddValue).map((one) => JSON.stringify(one));
    const body = fc.oneof({ arbitrary: json, weight: 4 }, mutatedText(sound.map((one) => JSON.stringify(one))));
    const isGuests = route.path.startsWith("/guest");
    const guest = fc.constantFrom("handle", "job", "host").map(guestToken);
    // The same seed would give every route the same few inputs.
    const request = fc.tuple(fc.array(fc.nat(), { minLength: routes.indexOf(route) }), pathChange, query, body, guest);
    for (const [, change, search, text, token] of sample(request, 3)) {
      const path = route.url({ token, ...change });
      const url = `${path}${path.includes("?") ? "&" : "?"}${search}`;
      const answer = await call(world, route.method, url, isGuests ? token : TOKEN, text);
      count++;
      if (answer.status >= 500 || answer.status === 429) faults.push([route.method, url, text, answer.text]);
    }
  }
  expect({ faults, logs: world.logs.filter((line) => /failed|threw|error/i.test(line)) }).toEqual({
    faults: [],
    logs: [],
  });
  console.log(`Fuzzed the API: ${count} requests over ${routes.length} routes`);
});
