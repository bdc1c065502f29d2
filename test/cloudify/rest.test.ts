import { expect, test } from "vitest";
import { certificateFor, startHttpServer } from "../support/http-server.ts";
import { startWorld } from "../support/world.ts";

const PASSWORD = "pa55 w&rd";
const TOKEN = "t0ken-from-the-server";

const blueprint = (nodes, outputs = {}) =>
  JSON.stringify({
    tosca_definitions_version: "cloudify_dsl_1_3",
    imports: ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"],
    node_templates: nodes,
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([name, path]) => [name, { value: { get_attribute: path } }]),
    ),
  });

const node = (properties, operations, type = "cloudify.rest.Requests") => ({
  type,
  properties: { host: "127.0.0.1", ...properties },
  interfaces: { "cloudify.interfaces.lifecycle": operations },
});

const linesOf = ({ seen }) => seen.splice(0).map(({ method, url }) => `${method} ${url}`);
const eventsOf = async (world, name) => (await world.call("GET", `${world.path(name)}/events`)).text;

const FILES = {
  "create.yaml": `
rest_calls:
  - path: /login
    method: POST
    auth: {user: admin, password: "{{ pw }}"}
    response_translation: {value: [token]}
  - path: /things
    method: POST
    headers: {X-Signed: "by {{ token }}"}
    payload: {name: "{{ name }}", sizes: "{% if sizes %}{{ sizes|tojson }}{% endif %}"}
    response_translation: {id: [thing, id]}
`,
  "wait.yaml": `
rest_calls:
  - path: /things/{{ result_properties.thing.id }}
    method: GET
    recoverable_codes: [503]
    response_expectation: [thing, state, ready]
    response_translation: {thing: {"@size": [size]}}
`.replaceAll("\n", "\r\n"),
  "delete.yaml": `rest_calls: [{path: "/things/{{ result_properties.thing.id }}", method: DELETE}]`,
  "each.yaml": `
rest_calls:
{% for one in names %}
  - {path: "/tags/{{ one }}/{{ ctx.node.id }}", method: PUT, payload_format: raw, payload_raw: body.txt, response_format: text}
{% endfor %}`,
  "unlink.yaml": `rest_calls: [{path: "/{{ tags.text }}/{{ seen.size }}", method: DELETE}]`,
  "body.txt": "as {{ is }}",
};

test("installs over HTTPS, waits, carries values along, and uninstalls", async () => {
  const world = await startWorld();
  const tls = certificateFor("localhost");
  const xml = (state) => ({
    headers: { "content-type": "application/xml" },
    body: `<thing size="3"><state>${state}</state></thing>`,
  });
  const polls = [{ status: 503 }, xml("busy"), xml("ready")];
  const service = await startHttpServer(({ method, url }) => {
    if (method === "GET") return polls.shift();
    if (method === "POST") return { body: url === "/login" ? { value: TOKEN } : { id: 7 } };
    return method === "PUT" ? { body: "tagged" } : { status: 204 };
  }, tls);
  const endpoint = { host: "localhost", port: service.port, ssl: true, verify: tls.cert };
  const templates = [
    { template_file: "each.yaml", prerender: true, params: { names: ["a", "b"] }, save_to: "tags", remove_calls: true },
  ];
  const template = blueprint(
    {
      thing: node(
        { ...endpoint, params: { name: "it's", sizes: [1] } },
        {
          create: { inputs: { template_file: "create.yaml", params: { pw: PASSWORD, sizes: [1, 2.5] } } },
          start: { inputs: { template_file: "wait.yaml", save_path: "seen", remove_calls: true } },
          delete: { inputs: { template_file: "delete.yaml" } },
        },
      ),
      tags: {
        ...node(endpoint, { start: { inputs: { templates } } }, "cloudify.nodes.rest.BunchRequests"),
        relationships: [
          {
            type: "cloudify.relationships.depends_on",
            target: "thing",
            source_interfaces: {
              "cloudify.interfaces.relationship_lifecycle": {
                unlink: {
                  implementation: "rest.cloudify_rest.tasks.execute_as_relationship",
                  inputs: { template_file: "unlink.yaml" },
                },
              },
            },
          },
        ],
      },
    },
    {
      calls: ["thing", "calls"],
      seen: ["thing", "seen"],
      finished: ["thing", "_finished_operations"],
      tags: ["tags", "tags"],
    },
  );

  const stack = await world.create("s", template, { files: FILES });
  expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");
  expect(service.seen[0].headers.authorization).toBe(`Basic ${btoa(`admin:${PASSWORD}`)}`);
  expect(service.seen[1]).toMatchObject({
    headers: { "x-signed": `by ${TOKEN}` },
    body: `{"name":"it's","sizes":[1,2.5]}`,
  });
  expect(service.seen.at(-1).body).toBe("as {{ is }}");
  expect(linesOf(service)).toEqual([
    "POST /login",
    "POST /things",
    ...Array(3).fill("GET /things/7"),
    "PUT /tags/a/tags",
    "PUT /tags/b/tags",
  ]);
  expect(stack.outputs).toMatchObject({
    calls: [{ auth: { user: "admin", password: "******" } }, { headers: { "X-Signed": "by ******" } }],
    seen: { size: "3" },
    finished: { "cloudify.interfaces.lifecycle.start": true },
    tags: { text: "tagged" },
  });
  const { resource } = (await world.call("GET", `${world.path("s")}/resources/thing`)).json;
  expect(resource.attributes.result_properties).toBe("******");
  const shown = (await eventsOf(world, "s")) + JSON.stringify(resource.attributes);
  expect(shown).toContain("wait.yaml, line 3: GET /things/7 failed. The server answered 503.");
  expect(shown).not.toMatch(/pa55|t0ken/);

  expect((await world.update("s", template, { files: FILES })).stack_status).toBe("UPDATE_COMPLETE");
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(linesOf(service)).toEqual(["DELETE /tagged/3", "DELETE /things/7"]);
});

test("fails without a credential in sight, and does not repeat a call whose outcome is unknown", async () => {
  const world = await startWorld();
  let mood = "rude";
  const service = await startHttpServer(({ url, headers }, socket) => {
    if (mood === "rude") return { status: 401, body: `No: ${url} ${headers.authorization} ${PASSWORD}` };
    return mood === "gone" ? void socket.destroy() : {};
  });
  const files = {
    "t.yaml": `rest_calls: [{path: /pay, method: POST, params: {p: "{{ password }}"}, retry_on_connection_error: true}]`,
  };
  const inputs = {
    template_file: "t.yaml",
    params: { password: PASSWORD },
    auth: { user: "u", password: "other-pa55" },
  };
  const template = blueprint({ n: node({ port: service.port }, { create: { inputs } }) });

  const refused = await world.create("s", template, { files });
  expect(refused.stack_status).toBe("CREATE_FAILED");
  expect(refused.stack_status_reason).toContain(
    't.yaml, line 1: POST /pay failed. The server answered 401: "No: /pay?p=****** ****** ******"',
  );
  mood = "gone";
  expect((await world.update("s", template, { files })).stack_status_reason).toContain(
    "outcome of the REST call is unknown",
  );
  expect(service.seen).toHaveLength(2);
  expect(await eventsOf(world, "s")).not.toContain("pa55");
  mood = "well";
  expect((await world.update("s", template, { files })).stack_status).toBe("UPDATE_COMPLETE");
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(service.seen).toHaveLength(3);
});

test("refuses a faulty template up front, even one for the uninstall", async () => {
  const world = await startWorld();
  const service = await startHttpServer(() => ({}));
  const first = "rest_calls:\n  - {path: /, method: GET, response_translation: [x]}\n";
  const faults = [
    ["delete", `${first}  - path: /{{ x.id }\n    method: GET`, "t.yaml, line 3: Syntax error"],
    ["delete", `${first}  - path: /{{ x.id }}`, "t.yaml, line 3: `method` is missing."],
    ["create", `${first}  - path: /{{ x.id }}\n    method: GET\n    response_expectation: [a, "("]`, "t.yaml, line 3"],
    ["create", `${first}  - {method: GET, path: "/{{ y.id }}"}`, "line 3: A value that is not defined"],
    ["create", `${first}{% if x %}`, "needs `prerender: true`"],
  ];
  for (const [operation, text, message] of faults) {
    const template = blueprint({
      n: node({ port: service.port }, { [operation]: { inputs: { template_file: "t.yaml" } } }),
    });
    const reply = await world.call("POST", "/stacks", { stack_name: "s", template, files: { "t.yaml": text } });
    expect([reply.status, reply.text]).toEqual([400, expect.stringContaining(message)]);
  }
  expect(service.seen).toEqual([]);
});

test("a service that was never reached has nothing to uninstall", async () => {
  const world = await startWorld();
  // Its certificate is not trusted, so no call is sent.
  const service = await startHttpServer(() => ({}), certificateFor("127.0.0.1"));
  const call = { inputs: { template_file: "t.yaml" } };
  const template = blueprint({ n: node({ port: service.port, ssl: true }, { create: call, delete: call }) });
  const stack = await world.create("s", template, { files: { "t.yaml": "rest_calls: [{path: /, method: POST}]" } });
  expect(stack.stack_status_reason).toContain("No connection could be made");
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(service.seen).toEqual([]);
});
