import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { folderWith, hearthHere } from "../cli/support.ts";
import { newKey, type SshServer, startSshServer } from "../support/ssh-server.ts";
import { startWorld, TOKEN, type World } from "../support/world.ts";
import { startRig } from "../uploads/rig.ts";

let ssh: SshServer;
beforeAll(async () => {
  ssh = await startSshServer();
});
afterAll(() => ssh.close());

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(folder, name)).isFile());
const linesOf = (folder: string) => readFileSync(join(folder, "history"), "utf8").trim().split("\n");
const login = (folder: string) => ({
  ssh_user: ssh.user,
  ssh_key: ssh.key,
  ssh_address: "127.0.0.1",
  ssh_port: ssh.port,
  folder,
});

function twoTierCsar(more: Record<string, string> = {}) {
  const example = "examples/two-tier";
  const meta = "TOSCA-Meta-File-Version: 1.0\nCSAR-Version: 1.1\nCreated-By: Hearth\nEntry-Definitions: service.yaml\n";
  const texts = { "TOSCA-Metadata/TOSCA.meta": meta, ...more };
  return zipSync({
    ...Object.fromEntries(filesUnder(example).map((name) => [name, readFileSync(join(example, name))])),
    ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, strToU8(text)])),
  });
}

async function allAnswers(world: World, name: string) {
  const paths = [
    "",
    "/events",
    "/resources?with_detail=true",
    "/resources/database",
    "/resources/application",
    "/environment",
    "/files",
  ];
  const replies = await Promise.all(paths.map((path) => world.call("GET", world.path(name) + path)));
  return replies.map(({ text }) => text).join("\n");
}

test("the two-tier example deploys from a CSAR by the CLI, installs and uninstalls in order, and shows no key", async () => {
  const world = await startWorld();
  const folder = folderWith();
  const cwd = folderWith({ "app.csar": twoTierCsar(), "inputs.json": JSON.stringify(login(folder)) });
  const env = { HEARTH_ENDPOINT: world.endpoint, HEARTH_TOKEN: TOKEN };
  const deploy = await hearthHere(["deploy", "app", "app.csar", "--parameters", "inputs.json", "--yes"], { cwd, env });
  expect(deploy.code, deploy.stdout + deploy.stderr).toBe(0);

  const { outputs } = await world.show("app");
  expect(outputs.database_url).toMatch(/^postgres:\/\/172\.31\.\d+\.\d+:5432\/app$/);
  // One input from each level: the template, the node type and the interface type.
  expect(readFileSync(outputs.configuration, "utf8")).toBe(
    `database=${outputs.database_url}\nworkers=2\nlog_level=warning\n`,
  );
  const answers = await allAnswers(world, "app");
  expect(answers).toContain("Configured 2 workers");

  expect((await world.patch("app", {})).stack_status).toBe("UPDATE_COMPLETE");
  expect((await world.remove("app")).stack_status_reason).toMatch(/successfully/);
  expect(linesOf(folder)).toEqual([
    "installed database",
    "installed application",
    "removed application",
    "removed database",
  ]);
  expect(await world.leftovers()).toEqual([]);

  const planted = ssh.key.split("\n")[3] ?? "";
  const onHost = [ssh.home, folder].flatMap((top) =>
    filesUnder(top).map((name) => readFileSync(join(top, name), "utf8")),
  );
  expect(
    [answers, deploy.stdout, deploy.stderr, ...world.logs, ...onHost].filter((text) => text.includes(planted)),
  ).toEqual([]);
});

test("the same CSAR deploys from an upload", async () => {
  const rig = await startRig();
  onTestFinished(() => rig.host.close());
  const folder = folderWith();
  const result = await rig.deploy(
    "p/app.csar",
    twoTierCsar({ "hearth.yaml": JSON.stringify({ parameters: login(folder) }) }),
  );
  expect(result).toMatchObject({
    status: "COMPLETE",
    outputs: { configuration: join(folder, "application/app.conf") },
  });
});

const SSH = ["user", "key", "address", "port"].map((key) => `ssh.${key} > { get_input: ssh_${key} }`);
const script = (primary: string, inputs: object = {}) => ({
  implementation: { primary, dependencies: SSH },
  inputs: { folder: { get_input: "folder" }, ...inputs },
});
const note = (word: string) => script("note.sh", { word });
const FILES = {
  "note.sh": '#!/bin/sh\necho "$word" >>"$folder/history"\n',
  "fail.sh": '#!/bin/sh\necho "disk full, token $token" >&2\nexit 3\n',
  "dump.sh": '#!/bin/sh\nenv >"$folder/history"\ncat ./* "$(dirname "$0")"/* >>"$folder/history" 2>/dev/null || true\n',
};

function topology(nodes: object, folder: string, rest: object = {}) {
  const text = { type: "string" };
  const inputs = { ssh_user: text, ssh_key: text, ssh_address: text, ssh_port: { type: "integer" }, folder: text };
  const template = {
    tosca_definitions_version: "tosca_simple_yaml_1_0",
    topology_template: { inputs, node_templates: { vm: { type: "Compute" }, ...nodes }, ...rest },
  };
  return [template, { files: FILES, parameters: login(folder) }] as const;
}

const software = (Standard: object, ...requirements: object[]) => ({
  type: "SoftwareComponent",
  requirements: [{ host: "vm" }, ...requirements],
  interfaces: { Standard },
});

test("node and relationship operations run in the standard's order, and an update runs only what changed", async () => {
  const world = await startWorld();
  const folder = folderWith();
  const noting = (...names: string[]) => Object.fromEntries(names.map((name) => [name, note(name)]));
  const Configure = noting("remove_target", "add_target", "post_configure_source", "pre_configure_target");
  const nodes = (configure: string) => ({
    app: software(
      { ...noting("delete", "stop", "start", "create"), configure: note(configure) },
      { dependency: { node: "db", relationship: { type: "DependsOn", interfaces: { Configure } } } },
    ),
    db: software({ start: note("db start"), stop: note("db stop") }),
  });
  expect((await world.create("s", ...topology(nodes("configure"), folder))).stack_status_reason).toMatch(
    /successfully/,
  );
  await world.update("s", ...topology(nodes("configure anew"), folder));
  await world.remove("s");
  expect(linesOf(folder)).toEqual([
    ...["db start", "create", "pre_configure_target", "configure", "post_configure_source", "start", "add_target"],
    "configure anew",
    ...["stop", "remove_target", "delete", "db stop"],
  ]);
});

test("a failed script gives its exit code and stderr; what half installed is uninstalled, and what never began is not", async () => {
  const world = await startWorld();
  const folder = folderWith();
  const nodes = {
    half: software({
      create: note("create"),
      configure: script("fail.sh", { token: { get_input: "ssh_key" } }),
      delete: note("delete"),
    }),
    never: software({ create: note("never create"), delete: note("never delete") }, { dependency: "half" }),
  };
  const { stack_status_reason: reason } = await world.create("s", ...topology(nodes, folder));
  expect(reason).toMatch(/resources\.half: .*Standard\.configure.*\b3\b.*disk full/s);
  expect(reason).not.toContain(ssh.key.split("\n")[3]);
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(linesOf(folder)).toEqual(["create", "delete"]);
});

test("an uninstall that fails is passed over by the next delete", async () => {
  const world = await startWorld();
  const folder = folderWith();
  await world.create(
    "s",
    ...topology({ app: software({ create: script("dump.sh"), stop: script("fail.sh") }) }, folder),
  );
  const seenByScript = linesOf(folder).join("\n");
  expect(seenByScript).toContain(`folder=${folder}`);
  expect(seenByScript).not.toContain(ssh.key.split("\n")[3]);
  expect((await world.remove("s")).stack_status_reason).toMatch(/resources\.app: .*Standard\.stop/);
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
});

test("a node is installed once on each instance of its host", async () => {
  const world = await startWorld();
  const folder = folderWith();
  const nodes = {
    vm: { type: "Compute", capabilities: { scalable: { properties: { default_instances: 2, max_instances: 3 } } } },
    app: software({ create: script("note.sh", { word: { get_attribute: ["HOST", "private_address"] } }) }),
  };
  expect((await world.create("s", ...topology(nodes, folder))).stack_status_reason).toMatch(/successfully/);
  const { Reservations = [] } = await world.ec2("DescribeInstances", {});
  expect(linesOf(folder).sort()).toEqual(Reservations.map(({ Instances }) => Instances?.[0]?.PrivateIpAddress).sort());
  expect(Reservations).toHaveLength(2);
});

test("a script with no way to its host is refused before anything is created", async () => {
  const world = await startWorld();
  const [template, extra] = topology({ app: software({ delete: "note.sh" }) }, "/unused");
  const { status, json } = await world.call("POST", "/stacks", { stack_name: "s", template, ...extra });
  expect([status, json.error.message]).toEqual([400, expect.stringMatching(/Standard\.delete has no way to its host/)]);
  expect(await world.leftovers()).toEqual([]);
});

test.each([
  ["", true],
  ["127.0.0.1", false],
])("with ssh.address %j, SSH is open to the internet: %s", async (ssh_address, isOpen) => {
  const world = await startWorld();
  // Only the uninstall has a script, so nothing connects.
  const [template, extra] = topology({ app: software({ delete: note("delete") }) }, "/unused");
  await world.create("s", template, { ...extra, parameters: { ...extra.parameters, ssh_address } });
  const { SecurityGroups = [] } = await world.ec2("DescribeSecurityGroups", {});
  const open = SecurityGroups.flatMap((group) => group.IpPermissions ?? []).filter((rule) =>
    rule.IpRanges?.some(({ CidrIp }) => CidrIp === "0.0.0.0/0"),
  );
  expect(open.map((rule) => rule.FromPort)).toEqual(isOpen ? [ssh.port] : []);
});

test("a password in the template and a key in a file are in no answer of the API", async () => {
  const world = await startWorld();
  const over = (setting: string) => ({
    implementation: { primary: "note.sh", dependencies: ["ssh.user > someone", "ssh.address > 127.0.0.1", setting] },
  });
  const app = software({ stop: over("ssh.password > planted-password"), delete: over("ssh.key_filename > id.pem") });
  const [template, extra] = topology({ app }, "/unused");
  expect(
    (
      await world.create("s", template, {
        ...extra,
        files: { ...FILES, "id.pem": ssh.key },
        parameters: { ...extra.parameters, ssh_key: "unused" },
      })
    ).stack_status,
  ).toBe("CREATE_COMPLETE");
  for (const path of [
    "",
    "/template",
    "/files",
    "/environment",
    "/events",
    "/resources/app",
    "/resources?with_detail=true",
  ]) {
    const { status, text } = await world.call("GET", world.path("s") + path);
    expect([status, text.includes("planted-password"), text.includes(ssh.key.split("\n")[3] ?? "")], path).toEqual([
      200,
      false,
      false,
    ]);
  }
});

test("a property that feeds a key is masked for the API and for ctx", async () => {
  const world = await startWorld();
  const folder = folderWith();
  const create = script("show.sh");
  create.implementation.dependencies = [...SSH, "ssh.key > { get_property: [SELF, admin_credential, token] }"];
  const app = { ...software({ create }), properties: { admin_credential: { user: "admin", token: ssh.key } } };
  const [template, extra] = topology({ app }, folder);
  const files = { "show.sh": '#!/bin/sh\nctx node properties admin_credential >"$folder/history"\n' };
  const stack = await world.create("s", template, { files, parameters: { ...extra.parameters, ssh_key: "unused" } });
  expect(stack.stack_status_reason).toMatch(/successfully/);
  expect(linesOf(folder)).toEqual(["******"]);
  expect((await world.call("GET", `${world.path("s")}/resources/app`)).text).not.toContain(ssh.key.split("\n")[3]);
});

test("a changed host key fails the node, which then has nothing to uninstall", async () => {
  const world = await startWorld();
  const stranger = newKey().toPublic().toString("ssh").split(" ").slice(0, 2).join(" ");
  const pinned = { implementation: { primary: "note.sh", dependencies: [...SSH, `ssh.host_key > ${stranger}`] } };
  const stack = await world.create("s", ...topology({ app: software({ create: pinned, delete: pinned }) }, "/unused"));
  expect(stack.stack_status_reason).toMatch(/key.*Nothing was sent/s);
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
});
