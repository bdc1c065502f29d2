import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { deployment, guestOf, host, script } from "../software/support.ts";
import { heat, nova, userDataOf } from "../support/boot.ts";
import { succeeds } from "../support/cloud.ts";
import { startHttpServer } from "../support/http-server.ts";
import { startSshServer } from "../support/ssh-server.ts";
import { attr, hot, outputs, server, value } from "../support/templates.ts";
import { tracesOf, Witness } from "./leaks.ts";

/** Two halves that can be told apart, around characters that JSON and URLs escape. */
const plant = (name: string) => `${name}Head7Qz9x,"é &${name}Tail4Kv2w`;
const param = (name: string) => ({ get_param: name });
const hidden = { type: "string", hidden: true };

const derivedFrom = (secret: object) => ({
  joined: { list_join: ["-", ["a", secret]] },
  replaced: { str_replace: { template: "x=$s", params: { $s: secret } } },
  split: { str_split: [",", secret, 0] },
  shouted: { yaql: { expression: "$.data.toUpper()", data: secret } },
  keyed: { repeat: { for_each: { K: [secret] }, template: { K: 1 } } },
  url: { make_url: { host: "example.test", query: { p: secret } } },
});

test("a secret is found in each spelling", () => {
  const secret = plant("any");
  const encoded = ["", "a", "ab"].map((before) => Buffer.from(before + secret).toString("base64"));
  for (const text of [JSON.stringify(secret), encodeURIComponent(secret), secret.split(",")[1], ...encoded]) {
    expect(tracesOf(secret).some((trace) => text.includes(trace))).toBe(true);
  }
});

test("Heat's secrets are in nothing that is stored, sent or shown, but for outputs and an export", async () => {
  const witness = await Witness.start();
  const { world } = witness;
  world.clock.holdLongWaits();
  const secrets: Record<string, string> = { given: plant("given"), fromEnvironment: plant("env"), next: plant("next") };
  const sources = [param("given"), param("from_env"), attr("random", "value"), attr("key", "private_key")];
  const all = { list_join: [" ", [...sources, attr("handle", "curl_cli")]] };
  const inner = {
    AWSTemplateFormatVersion: "2010-09-09",
    Parameters: { plain: { Type: "String" } },
    Resources: { v: { Type: "OS::Heat::Value", Properties: { value: { "Fn::Base64": { Ref: "plain" } } } } },
    Outputs: { back: { Value: { "Fn::GetAtt": ["v", "value"] } } },
  };
  const template = (more = {}) =>
    hot(
      {
        random: heat("RandomString", { length: 24 }),
        key: nova("KeyPair", { name: "planted", save_private_key: true }),
        handle: heat("WaitConditionHandle"),
        all: value(all),
        derived: value(derivedFrom(attr("all", "value")), { metadata: { note: all } }),
        group: heat("ResourceGroup", { resource_def: { type: "inner.json", properties: { plain: all } } }),
        host: host({ user_data: all }),
        config: script(all, { inputs: [{ name: "in" }], outputs: [{ name: "out" }] }),
        app: deployment({ input_values: { in: attr("group", "back") } }),
        ...more,
      },
      {
        parameters: { given: hidden, from_env: hidden, bulk: { type: "string", hidden: true } },
        ...outputs({
          all,
          random: sources[2],
          key: sources[3],
          token: attr("handle", "token"),
          out: attr("app", "out"),
        }),
      },
    );
  const extra = (given: string) => ({
    // The bulk takes the records to blobs.
    parameters: { given, bulk: randomBytes(200_000).toString("base64") },
    environment_files: ["env.json"],
    files: {
      "inner.json": JSON.stringify(inner),
      "env.json": JSON.stringify({ parameter_defaults: { from_env: secrets.fromEnvironment } }),
    },
  });
  const request = { stack_name: "s", template: template(), ...extra(secrets.given) };
  expect((await witness.ask("reader", "POST", "/stacks/preview", request)).status).toBe(200);
  await witness.ask("reader", "POST", "/validate?show_nested=true", { template: template(), ...extra(secrets.given) });
  const path = await world.begin("s", template(), extra(secrets.given));
  const guest = await guestOf(world);
  const job = await guest.next("CREATE");
  await job.answer({ out: job.config, deploy_stdout: job.given.in });
  const shown = (await succeeds(world.settle("s"))).outputs;
  const lastPiece = (token: string) => token.replace(/\/metadata$/, "").replace(/.*\./, "");
  Object.assign(secrets, { random: shown.random, key: shown.key.split("\n").slice(-6, -3).join("\n") });
  Object.assign(secrets, { signal: lastPiece(shown.token), metadata: lastPiece(guest.url) });
  for (const text of [shown.all, shown.out]) expect(text).toContain(secrets.given);
  const userData = (await userDataOf(world, guest.id)).replaceAll(/\s/g, "");
  expect(tracesOf(shown.random).some((trace) => userData.includes(trace))).toBe(true);
  expect((await world.call("GET", `${path}/export`)).text).toContain(tracesOf(secrets.given)[0]);

  // The cloud quotes what it was sent, in every spelling, and then a script does.
  const sent = `#!/bin/sh\necho ${secrets.next}`;
  const quotes = [sent, JSON.stringify(sent), encodeURIComponent(sent), Buffer.from(sent).toString("base64")];
  world.sandbox.inject({ action: "RunInstances", fault: { code: "InvalidParameterValue", message: quotes.join(" ") } });
  const user_data = { list_join: [" ", ["#!/bin/sh\necho", param("given")]] };
  const grown = template({ vm: server({ user_data_format: "RAW", user_data }) });
  const changed = { template: grown, ...extra(secrets.next) };
  expect((await witness.ask("deployer", "PUT", `${path}/preview`, changed)).status).toBe(200);
  expect((await world.update("s", grown, extra(secrets.next))).stack_status_reason).toContain("InvalidParameterValue");
  await witness.read("s");
  await succeeds(world.remove("s"));

  const places = [...witness.seen, ...witness.files()].map(([place]) => place).join();
  for (const place of ["table", "Step Functions", "file blobs/", "file table/"]) expect(places).toContain(place);
  expect(world.published).not.toEqual([]);
  expect(witness.leaks(secrets)).toEqual([]);
  // The same search does find what is no secret.
  const found = witness.leaks({ id: path.slice(-12) }).join("\n");
  for (const place of ["table", "Step Functions", "file table/", "logs", "status events", "reader GET"])
    expect(found).toContain(`id in ${place}`);
  console.info(`secrets: ${Object.keys(secrets).length} of Heat's, searched for in ${witness.seen.length} records`);
});

test("an SSH password or key is in nothing that is stored, sent or shown, wherever the template has it", async () => {
  const witness = await Witness.start();
  const ssh = await startSshServer();
  onTestFinished(() => ssh.close());
  const secrets = { property: plant("property"), input: plant("input"), key: ssh.key.split("\n").slice(-5, -3).join() };
  const over = (...settings: string[]) => ({
    implementation: {
      primary: "run.sh",
      dependencies: [`ssh.user > ${ssh.user}`, "ssh.address > 127.0.0.1", `ssh.port > ${ssh.port}`, ...settings],
    },
  });
  const text = { type: "string" };
  const template = {
    tosca_definitions_version: "tosca_simple_yaml_1_0",
    node_types: { App: { derived_from: "tosca.nodes.SoftwareComponent", properties: { word: text, copy: text } } },
    topology_template: {
      inputs: { key: text, word: text },
      node_templates: {
        vm: { type: "Compute" },
        app: {
          type: "App",
          properties: { word: secrets.property, copy: { concat: ["is ", { get_property: ["SELF", "word"] }] } },
          requirements: [{ host: "vm" }],
          interfaces: {
            Standard: {
              create: over("ssh.key > {get_input: key}", "ssh.password > {get_input: word}"),
              start: over("ssh.key > {get_input: key}", "ssh.password > {get_property: [SELF, word]}"),
            },
          },
        },
      },
    },
  };
  const extra = { files: { "run.sh": "#!/bin/sh\nenv" }, parameters: { key: ssh.key, word: secrets.input } };
  await witness.ask("reader", "POST", "/stacks/preview", { stack_name: "s", template, ...extra });
  await succeeds(witness.world.create("s", template, extra));
  await witness.read("s");
  expect(witness.leaks(secrets)).toEqual([]);
});

test("a REST credential or a project's secret is in nothing that is stored, sent or shown, even when echoed", async () => {
  const witness = await Witness.start();
  const { world } = witness;
  const names = ["stored", "password", "pwd", "credentials", "cookie", "key_content"];
  const secrets = Object.fromEntries(names.map((name) => [name, plant(name.replace("_", ""))]));
  await witness.ask("deployer", "PUT", "/secret?name=stored", { value: secrets.stored });
  const service = await startHttpServer(({ url, headers, body }) => ({
    status: url.startsWith("/fail") ? 400 : 200,
    body: { echo: [url, headers.authorization, body] },
  }));
  const call = (path: string) => `
rest_calls:
  - path: /${path}?q={{ kept|urlencode }}
    method: POST
    auth: {user: admin, password: "{{ password }}"}
    payload: {a: "{{ pwd }}", b: "{{ credentials }}", c: "{{ cookie }}", d: "{{ key_content }}", e: "{{ kept }}"}
    response_translation: {echo: [echoed]}`;
  const { stored, pwd, ...written } = secrets;
  const params = { ...written, pwd: { get_input: "word" }, kept: { get_secret: "stored" } };
  const template = {
    tosca_definitions_version: "cloudify_dsl_1_3",
    imports: ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"],
    inputs: { word: {} },
    node_templates: {
      api: {
        type: "cloudify.rest.Requests",
        properties: { host: "127.0.0.1", port: service.port, params },
        interfaces: {
          "cloudify.interfaces.lifecycle": {
            create: { inputs: { template_file: "ok.yaml" } },
            start: { inputs: { template_file: "fail.yaml" } },
          },
        },
      },
    },
    outputs: { echoed: { value: { get_attribute: ["api", "result_properties"] } } },
  };
  const extra = { files: { "ok.yaml": call("ok"), "fail.yaml": call("fail") }, parameters: { word: pwd } };
  await witness.ask("deployer", "POST", "/stacks/preview", { stack_name: "s", template, ...extra });
  expect((await world.create("s", template, extra)).stack_status_reason).toContain("400");
  expect(JSON.parse(service.seen[0].body)).toMatchObject({ a: pwd, e: stored });
  await witness.read("s");
  expect(witness.leaks(secrets)).toEqual([]);
});
