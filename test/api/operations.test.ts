import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { FLAVOR, IMAGE, TOKEN, World } from "../support/world.ts";

const TEMPLATE = `heat_template_version: 2018-08-31
parameters: {word: {type: string, default: a}, key: {type: string, hidden: true, default: open}}
resources:
  first: {type: OS::Heat::TestResource, properties: {value: {get_param: word}}}
  second: {type: OS::Heat::Value, properties: {value: {get_param: key}}}
outputs:
  said: {value: {get_attr: [first, output]}}
  key: {value: {get_attr: [second, value]}}
`;
const SERVER = `heat_template_version: 2018-08-31
parameters: {script: {type: string, default: one}}
resources:
  server: {type: OS::Nova::Server, properties: {image: ${IMAGE}, flavor: ${FLAVOR}, user_data: {get_param: script}}}
  ids: {type: OS::Heat::Value, properties: {value: [{get_resource: server}]}}
outputs: {id: {value: {get_resource: server}}}
`;

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const get = async (path) => (await world.call("GET", path)).json;
const ids = async (name) => (await get(`/stacks/${name}/resources`)).resources.map((one) => one.physical_resource_id);

test("a create or update that is repeated with its key is done once", async () => {
  const body = JSON.stringify({ stack_name: "once", template: TEMPLATE });
  const send = async (key) => {
    const headers = { "x-auth-token": TOKEN, "idempotency-key": key };
    const response = await fetch(`${world.endpoint}/stacks`, { method: "POST", headers, body });
    return [response.status, response.headers.get("location")];
  };
  const first = await send("k1");
  expect([first[0], await send("k1")]).toEqual([201, first]);
  expect([(await send("k2"))[0], (await send("k".repeat(256)))[0]]).toEqual([409, 400]);

  await world.settle("once");
  for (const word of ["b", "c"]) {
    const headers = { "x-auth-token": TOKEN, "idempotency-key": "k3" };
    const { status } = await fetch(first[1], {
      method: "PATCH",
      headers,
      body: JSON.stringify({ parameters: { word } }),
    });
    expect([status, (await world.settle("once")).outputs.said]).toEqual([202, "b"]);
  }
});

test("previews say what is known later, and which data would be lost", async () => {
  const created = await world.call("POST", "/stacks/preview", { stack_name: "web", template: SERVER });
  expect(created.json.stack).toMatchObject({
    id: "None",
    outputs: [{ output_value: "(known later)" }],
    resources: [{ path: ["server"] }, { path: ["ids"], properties: { value: ["(known later)"] } }],
  });
  expect((await get("/stacks/web")).code).toBe(404);

  await world.create("web", SERVER);
  const patch = { parameters: { script: "two" } };
  const { json, text } = await world.call("PATCH", "/stacks/web/preview", patch);
  expect(json.resource_changes).toMatchObject({
    replaced: [
      {
        resource_name: "server",
        changes: [{ property: "user_data", before: "one", after: "two", known_later: false, forces_replacement: true }],
        data_lost: [expect.stringContaining("disk")],
      },
    ],
    updated: [{ resource_name: "ids", changes: [{ after: ["(known later)"], known_later: true }] }],
  });
  expect(created.text + text).not.toContain("\uFFFE");
  expect((await world.call("PATCH", "/stacks/web", { ...patch, destroy_data: false })).status).toBe(400);
});

test("an action is one known key", async () => {
  await world.create("acts", TEMPLATE);
  const actions = `${world.path("acts")}/actions`;
  for (const action of ["suspend", "resume", "check"]) {
    expect((await world.call("POST", actions, { [action]: null })).text).toBe("null");
    expect((await world.settle("acts")).stack_status).toBe(`${action.toUpperCase()}_COMPLETE`);
  }
  for (const body of [{}, { reboot: null }, { check: null, suspend: null }]) {
    expect((await world.call("POST", actions, body)).json.error.type).toBe("HTTPBadRequest");
  }
});

test("a resource takes a mark and the clearing of a hook, and no other signal", async () => {
  world.clock.holdLongWaits();
  onTestFinished(() => world.clock.release());
  const environment = { resource_registry: { resources: { first: { hooks: "pre-create" } } } };
  const first = `${await world.begin("hooked", TEMPLATE, { environment })}/resources/first`;
  await vi.waitFor(async () => expect((await world.call("GET", `${first}/events`)).text).toContain("paused"), 5000);
  expect((await world.call("POST", `${first}/signal`)).json.error.type).toBe("ResourceActionNotSupported");
  expect((await world.call("POST", `${first}/signal`, { unset_hook: "pre-create" })).status).toBe(200);
  expect((await world.settle("hooked")).stack_status).toBe("CREATE_COMPLETE");
  await world.call("PATCH", first, { mark_unhealthy: true, resource_status_reason: "worn" });
  expect((await get(first)).resource).toMatchObject({
    resource_status: "CHECK_FAILED",
    resource_status_reason: "worn",
  });
});

test("a snapshot is taken, restored and deleted", async () => {
  await world.create("kept", TEMPLATE);
  const { json } = await world.call("POST", `${world.path("kept")}/snapshots`, { name: "before" });
  const path = `${world.path("kept")}/snapshots/${json.id}`;
  await world.settle("kept");
  expect((await get(path)).snapshot).toMatchObject({ name: "before", status: "COMPLETE" });
  await world.patch("kept", { parameters: { word: "b" } });
  expect((await world.call("POST", `${path}/restore`)).status).toBe(202);
  expect(await world.settle("kept")).toMatchObject({ stack_status: "RESTORE_COMPLETE", outputs: { said: "a" } });
  expect((await world.call("DELETE", path)).status).toBe(204);
  await vi.waitFor(async () => expect(await get("/stacks/kept/snapshots")).toEqual({ snapshots: [] }), 5000);
});

test.each([
  ["as it is", () => ({}), { said: "b", key: "sesame" }],
  ["with a parameter", () => ({ parameters: { word: "c" } }), { said: "c", key: "sesame" }],
  ["with a value removed", (data) => void delete data.environment.parameters.word, { said: "a", key: "sesame" }],
  [
    "with a value edited",
    (data) => void Object.assign(data.environment.parameters, { key: "k" }),
    { said: "b", key: "k" },
  ],
  ["with its template edited", (data) => void delete data.template.outputs.key, { said: "b" }],
])("an abandoned stack is adopted %s", async (_, edit, outputs) => {
  await world.create("old", TEMPLATE, { parameters: { word: "b", key: "sesame" }, tags: "blue" });
  const [before, exported] = [await ids("old"), await get("/stacks/old/export")];
  const { json: data } = await world.call("DELETE", "/stacks/old/abandon");
  expect([data, (await get("/stacks/old")).code]).toEqual([exported, 404]);

  const fields = edit(data);
  const stack = await world.create("new", undefined, { ...fields, adopt_stack_data: JSON.stringify(data) });
  expect([stack.stack_status, stack.outputs, stack.tags]).toEqual(["ADOPT_COMPLETE", outputs, ["blue"]]);
  expect(await ids("new")).toEqual(before);
  await world.remove("new");
});
