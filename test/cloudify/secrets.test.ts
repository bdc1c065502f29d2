import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sshpk from "sshpk";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../cli/support.ts";
import { startSshServer } from "../support/ssh-server.ts";
import { startWorld, TOKEN, type World } from "../support/world.ts";

const DEFAULT_PATH = "~/.ssh/id_rsa.pub";

const blueprint = (node_templates: object, outputs: object = {}) => ({
  tosca_definitions_version: "cloudify_dsl_1_3",
  imports: ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"],
  node_templates,
  outputs: Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, { value }])),
});

/** Small keys are quick to make. */
const key = (config: object, properties: object = {}) => ({
  type: "cloudify.nodes.keys.RSAKey",
  properties: { resource_config: { bits: 1024, ...config }, ...properties },
});

const cloudConfig = (resource_config: object, rest: object = {}) => ({
  type: "cloudify.nodes.CloudInit.CloudConfig",
  properties: { resource_config, ...rest },
});

async function stored(world: World) {
  return Object.fromEntries((await world.host.ports.secrets.list("admin")).map(({ name, value }) => [name, value]));
}

const store = (world: World, name: string, value: string) => world.call("PUT", `/secret?name=${name}`, { value });

function keygen(text: string, ...args: string[]) {
  const file = join(folderWith(), "key");
  writeFileSync(file, text, { mode: 0o600 });
  return execFileSync("ssh-keygen", [...args, "-f", file], { encoding: "utf8", stdio: "pipe" }).trim();
}

async function shown(world: World, name: string, nodes: string[]) {
  const paths = ["/events", "/resources?with_detail=true", ...nodes.map((node) => `/resources/${node}?with_attr=show`)];
  const replies = await Promise.all(paths.map((path) => world.call("GET", world.path(name) + path)));
  expect(replies.map(({ status }) => status)).toEqual(paths.map(() => 200));
  return [...replies.map(({ text }) => text), ...world.logs].join("\n");
}

test("keys of every form are read by ssh-keygen, kept by an update, and removed with their stack", async () => {
  const world = await startWorld();
  const keys = (comment: string, bits = 1024) =>
    blueprint(
      {
        plain: key({ key_name: "plain", comment, bits, private_key_path: "~/.ssh/plain" }),
        // It has no relationship, so only the rehearsal can tell that it must wait.
        user_data: cloudConfig({ ssh_authorized_keys: [{ get_secret: "plain_public" }] }),
        locked: {
          type: "cloudify.keys.nodes.RSAKey",
          properties: { resource_config: {}, key_name: "locked", passphrase: "open sesame", openssh_format: false },
        },
        unstored: {
          ...key({ public_key_path: "" }, { use_secret_store: false }),
          interfaces: { "cloudify.interfaces.lifecycle": { create: { inputs: { store_private_key_material: true } } } },
        },
      },
      {
        public: { get_attribute: ["plain", "public_key_export"] },
        unstored: { get_attribute: ["unstored", "private_key_export"] },
        user_data: { get_attribute: ["user_data", "cloud_config"] },
      },
    );
  const { stack_status_reason, outputs } = await world.create("s", keys("ann@example"));
  expect(stack_status_reason).toBe("Stack CREATE completed successfully");
  const first = await stored(world);
  expect(Object.keys(first).sort()).toEqual(
    ["locked_private", "locked_public", "plain_private", "plain_public", DEFAULT_PATH, "~/.ssh/plain"].sort(),
  );
  expect(`${keygen(first.plain_private, "-y")} ann@example`).toBe(first.plain_public);
  expect(keygen(first.plain_public, "-l")).toMatch(/^1024 SHA256:\S+ ann@example \(RSA\)$/);
  expect([outputs.public, first["~/.ssh/plain"]]).toEqual([first.plain_public, first.plain_private]);
  expect(outputs.user_data).toContain(first.plain_public.split(" ")[1]);
  const converted = keygen(first.locked_public, "-i", "-m", "PKCS8");
  expect(keygen(first.locked_private, "-y", "-P", "open sesame")).toBe(converted);
  expect(keygen(converted, "-l")).toMatch(/^2048 /);
  expect(() => keygen(first.locked_private, "-y", "-P", "")).toThrow(/incorrect passphrase/);
  expect(keygen(outputs.unstored, "-y")).toMatch(/^ssh-rsa /);
  const answers = await shown(world, "s", ["plain", "locked", "unstored"]);
  for (const text of [first.plain_private, first.locked_private, outputs.unstored])
    expect(answers).not.toContain(text.split("\n")[5]);

  await world.update("s", keys("bob@example"));
  const renamed = Object.entries(first).map(([name, value]) => [name, value.replace("ann@", "bob@")]);
  expect(await stored(world)).toEqual(Object.fromEntries(renamed));

  const resized = await world.update("s", keys("bob@example", 1280));
  const { plain_private, plain_public } = await stored(world);
  expect(`${keygen(plain_private, "-y")} bob@example`).toBe(plain_public);
  expect(keygen(plain_public, "-l")).toMatch(/^1280 /);
  expect(resized.outputs.user_data).toContain(plain_public.split(" ")[1]);

  await store(world, "locked_public", "set by hand");
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(await stored(world)).toEqual({ locked_public: "set by hand" });
});

test("stacks share a pair and the default path, and each deletes only its own entries", async () => {
  const world = await startWorld();
  const shared = key({ key_name: "team" }, { use_secrets_if_exist: true });
  const outputs = (...nodes: string[]) =>
    Object.fromEntries(
      nodes.map((node) => [
        node,
        ["public_key_export", "secrets_key_owner"].map((name) => ({ get_attribute: [node, name] })),
      ]),
    );
  const maker = await world.create("maker", blueprint({ a: shared, b: shared }, outputs("a", "b")));
  const made = await stored(world);
  expect(maker.outputs).toEqual({ a: [made.team_public, true], b: [made.team_public, false] });

  const user = await world.create("user", blueprint({ a: shared, own: key({}) }, outputs("a")));
  expect(user.outputs).toEqual({ a: [made.team_public, false] });
  expect(Object.keys(await stored(world)).filter((name) => /^user-own_\w{6}_p/.test(name))).toHaveLength(2);
  await world.remove("user");
  expect(await stored(world)).toEqual(made);
  await world.remove("maker");
  expect(await stored(world)).toEqual({});
});

test("what cannot work is refused before anything is stored", async () => {
  const world = await startWorld();
  await store(world, "half_private", "kept");
  const nodes = {
    algorithm: [key({ algorithm: "DSA" }), "algorithm"],
    bits: [key({ bits: 512 }), "bits"],
    comment: [key({ comment: "a\nb" }), "one line"],
    taken: [key({ key_name: "half" }), 'already has a secret "half_private"'],
    half: [key({ key_name: "half" }, { use_secrets_if_exist: true }), 'but not "half_public"'],
    path: [key({ private_key_path: "half_private" }), 'already has a secret "half_private"'],
    reuse: [key({}, { use_secrets_if_exist: true, use_secret_store: false }), "needs use_secret_store"],
    lost: [key({}, { use_secret_store: false }), "would be lost"],
    twice: [{ ...key({ key_name: "twice" }), instances: { deploy: 2 } }, "twice"],
    password: [{ type: "cloudify.nodes.PasswordSecret", properties: { digits: 9 } }, "at least 9"],
  };
  const missing = cloudConfig({ password: { get_secret: "nowhere" } });
  const template = blueprint({
    missing,
    ...Object.fromEntries(Object.entries(nodes).map(([name, [node]]) => [name, node])),
  });
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "s", template });
  expect(status).toBe(400);
  const about = (name: string) => json.error.diagnostics.find(({ message }) => message.includes(`"${name}":`))?.message;
  for (const [name, [, text]] of Object.entries(nodes)) expect(about(name), name).toContain(text);
  expect(about("missing")).toContain('no secret "nowhere"');
  expect(await stored(world)).toEqual({ half_private: "kept" });
  const validated = await world.call("POST", "/validate", { template: blueprint({ missing, taken: nodes.taken[0] }) });
  expect(validated.status).toBe(200);
});

test("lost replies still give a matching pair, and a name lost to a race fails without harm", async () => {
  const world = await startWorld();
  const { secrets } = world.host.ports;
  const put = secrets.put;
  const answered = new Set();
  vi.spyOn(secrets, "put").mockImplementation(async (project, secret) => {
    if (secret.name === "raced_public") await put(project, { name: secret.name, value: "theirs", updatedAt: 0 });
    const isStored = await put(project, secret);
    if (answered.has(secret.name)) return isStored;
    answered.add(secret.name);
    throw new Error("socket hang up");
  });
  const raced = {
    ...key({ key_name: "raced" }),
    relationships: [{ type: "cloudify.relationships.depends_on", target: "lost" }],
  };
  const stack = await world.create("s", blueprint({ lost: key({ key_name: "lost" }), raced }));
  expect(stack.stack_status_reason).toMatch(/CREATE failed: resources.raced: .*already has a secret "raced_public"/);
  const { lost_private, lost_public } = await stored(world);
  expect(keygen(lost_private, "-y")).toBe(lost_public);
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(await stored(world)).toEqual({ raced_public: "theirs" });
});

test("a node that may reuse a pair takes the one that beat it to the store", async () => {
  const world = await startWorld();
  const { secrets } = world.host.ports;
  const put = secrets.put;
  vi.spyOn(secrets, "put").mockImplementationOnce(async (project, secret) => {
    for (const name of ["team_private", "team_public"]) await put(project, { name, value: name, updatedAt: 0 });
    return put(project, secret);
  });
  const shared = key({ key_name: "team" }, { use_secrets_if_exist: true });
  const template = blueprint({ shared }, { public: { get_attribute: ["shared", "public_key_export"] } });
  expect((await world.create("s", template)).outputs).toEqual({ public: "team_public" });
  await world.remove("s");
  expect(Object.keys(await stored(world))).toEqual(["team_private", "team_public"]);
});

test("a key with a passphrase logs in by its path, from a blueprint and from TOSCA", async () => {
  const world = await startWorld();
  const path = "~/.ssh/agent.key";
  const agent = key({ private_key_path: path, passphrase: "open sesame" }, { use_secret_store: false });
  await world.create("s", blueprint({ agent }));
  const userKey = sshpk.parsePrivateKey((await stored(world))[path], "pem", { passphrase: "open sesame" });
  const { user, port, home, close } = await startSshServer({ userKey });
  onTestFinished(close);

  const file_path = join(home, "placed");
  const nodes = {
    agent,
    vm: {
      type: "cloudify.nodes.Compute",
      properties: { ip: "127.0.0.1", agent_config: { install_method: "none", user, port, key: path } },
    },
    file: {
      type: "cloudify.nodes.File",
      properties: {
        resource_config: { resource_path: "motd", file_path, owner: String(process.getuid?.()), mode: 600 },
      },
      relationships: [{ type: "cloudify.relationships.contained_in", target: "vm" }],
    },
  };
  const updated = await world.update("s", blueprint(nodes), { files: { motd: "hello" } });
  expect([updated.stack_status, readFileSync(file_path, "utf8")]).toEqual(["UPDATE_COMPLETE", "hello"]);

  const dependencies = [
    `ssh.user > ${user}`,
    "ssh.address > 127.0.0.1",
    `ssh.port > ${port}`,
    `ssh.key_filename > ${path}`,
  ];
  const vm = {
    type: "Compute",
    interfaces: { Standard: { start: { implementation: { primary: "run.sh", dependencies } } } },
  };
  const template = {
    tosca_definitions_version: "tosca_simple_yaml_1_0",
    topology_template: { node_templates: { vm } },
  };
  const files = { "run.sh": `#!/bin/sh\necho again >>${file_path}\n` };
  await world.create("tosca", template, { files });
  expect(readFileSync(file_path, "utf8")).toBe("helloagain\n");

  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(() => readFileSync(file_path)).toThrow(/ENOENT/);
  const refused = await world.call("POST", "/stacks", { stack_name: "late", template, files });
  expect([refused.status, refused.json.explanation]).toEqual([400, expect.stringContaining("has no secret")]);
});

test("secrets that are read, written or made up are masked, except in a deployer's outputs", async () => {
  const world = await startWorld();
  await store(world, "db", '{"login": {"password": "planted-field"}}');
  await store(world, "token__prod", "old");
  const after = (target: string) => [{ type: "cloudify.relationships.depends_on", target }];
  const password = { get_secret: ["db", "login", "password"] };
  const template = blueprint(
    {
      made: {
        type: "cloudify.nodes.PasswordSecret",
        properties: { secret_name: "made", length: 20, symbols: -1, digits: 18 },
      },
      writer: {
        type: "cloudify.nodes.secrets.Writer",
        properties: {
          variant: "prod",
          update_if_exists: true,
          entries: { token: password, both: [1, { get_secret: "made" }] },
        },
        relationships: after("made"),
      },
      reader: {
        type: "cloudify.nodes.secrets.Reader",
        properties: { variant: "prod", keys: ["both"] },
        relationships: after("writer"),
      },
      derived: cloudConfig({ loud: { string_upper: password } }, { encode_base64: true }),
    },
    {
      read: { get_attribute: ["reader", "data", "both", "value"] },
      direct: password,
      encoded: { get_attribute: ["derived", "cloud_config"] },
    },
  );
  const { outputs, stack_status_reason } = await world.create("s", {
    ...template,
    tosca_definitions_version: "cloudify_dsl_1_5",
  });
  expect(stack_status_reason).toBe("Stack CREATE completed successfully");
  const { made, token__prod, db } = await stored(world);
  expect(made).toMatch(/^(?=(.*\d){18})[a-z\d]{20}$/i);
  expect([outputs.read, outputs.direct, token__prod]).toEqual([[1, made], "planted-field", "planted-field"]);

  const grant = { method: "POST", headers: { "x-auth-token": TOKEN }, body: '{"project": "admin", "role": "reader"}' };
  const { token } = await (await fetch(`${world.host.url}/tokens`, grant)).json();
  const forReader = await (
    await fetch(world.endpoint + world.path("s"), { headers: { "x-auth-token": token } })
  ).json();
  expect(forReader.stack.outputs.map(({ output_value }) => output_value)).toEqual(["******", "******", "******"]);
  const answers = await shown(world, "s", ["made", "writer", "reader", "derived"]);
  expect([made, "planted-field", "PLANTED-FIELD", outputs.encoded].filter((text) => answers.includes(text))).toEqual(
    [],
  );

  // Whether a preview is refused would tell a reader what the secret is.
  const probe = { stack_name: "probe", template: blueprint({ probe: key({ algorithm: password }) }) };
  const asReader = { method: "POST", headers: { "x-auth-token": token }, body: JSON.stringify(probe) };
  expect((await fetch(`${world.endpoint}/stacks/preview`, asReader)).status).toBe(200);
  expect((await world.call("POST", "/stacks/preview", probe)).status).toBe(400);

  await world.remove("s");
  expect(await stored(world)).toEqual({ db, token__prod });
});
