import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { placeProgram } from "../../shared/resources/cloudify/files/programs.ts";
import { startSshServer } from "../support/ssh-server.ts";
import { startWorld } from "../support/world.ts";
import { allAnswers, blueprintOf, lifecycle } from "./hosts.ts";

const OWNER = `${userInfo().uid}:${userInfo().gid}`;
const ODD_NAME = `-it's $(touch x) "é" *`;
const files = { "app.conf": "port={{ port }} node={{ ctx.node.id }} '$HOME' \\n %s\n", "plain.txt": "{{ kept }}\r\n" };

function file(config, relationships = [{ type: "cloudify.relationships.contained_in", target: "server" }]) {
  const resource_config = { resource_path: "plain.txt", file_path: "plain", owner: OWNER, mode: 644, ...config };
  return { type: "cloudify.nodes.File", properties: { resource_config }, relationships };
}

async function rig() {
  const [world, ssh] = await Promise.all([startWorld(), startSshServer()]);
  onTestFinished(ssh.close);
  await world.host.ports.secrets.put("admin", { name: "login", value: ssh.key, updatedAt: 0 });
  const agent_config = { install_method: "none", user: ssh.user, port: ssh.port, key: "login" };
  const server = { type: "cloudify.nodes.Compute", properties: { ip: "127.0.0.1", agent_config } };
  const onHost = () =>
    Object.fromEntries(
      readdirSync(ssh.home).map((name) => {
        const path = join(ssh.home, name);
        return [name, `${(statSync(path).mode & 0o7777).toString(8)} ${readFileSync(path, "utf8")}`];
      }),
    );
  return { world, ssh, onHost, blueprint: (nodes) => blueprintOf({ server, ...nodes }) };
}

test("places, checks, updates, moves and removes files", async () => {
  const { world, ssh, onHost, blueprint } = await rig();
  const conf = (port, mode) =>
    file({ resource_path: "app.conf", file_path: ODD_NAME, mode, template_variables: { port } });
  const optional = file({ resource_path: "absent.txt", file_path: "absent", allow_failure: true });
  const rendered = (port) => `port=${port} node=conf '$HOME' \\n %s`;

  const stack = await world.create("app", blueprint({ conf: conf(80, 640), plain: file({}), optional }), { files });
  expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");
  expect(onHost()).toEqual({ [ODD_NAME]: `640 ${rendered(80)}`, plain: "644 {{ kept }}\r\n" });

  writeFileSync(join(ssh.home, "plain"), "edited");
  chmodSync(join(ssh.home, "plain"), 0o600);
  expect((await world.act("app", "check")).stack_status_reason).toContain(
    "its content has changed; its mode is not 644",
  );

  // "plain" passes to a node of another name, and must outlive the uninstall of the old one.
  await world.update("app", blueprint({ conf: conf(81, 600), renamed: file({}) }), { files });
  expect(onHost()).toEqual({ [ODD_NAME]: `600 ${rendered(81)}`, plain: "644 {{ kept }}\r\n" });
  await world.update("app", blueprint({ renamed: file({ file_path: join(ssh.home, "moved") }) }), { files });
  expect(Object.keys(onHost())).toEqual(["moved"]);

  expect(await allAnswers(world, "app")).not.toContain(ssh.key.split("\n")[2]);
  expect((await world.remove("app")).stack_status).toBe("DELETE_COMPLETE");
  expect(onHost()).toEqual({});
});

test("a file that cannot be placed leaves what was there, and one that cannot be removed holds up one delete", async () => {
  const { world, ssh, onHost, blueprint } = await rig();
  writeFileSync(join(ssh.home, "theirs"), "theirs", { mode: 0o600 });
  const nodes = { plain: file({}), bad: file({ file_path: "theirs", owner: "no-one; touch x" }) };
  nodes.bad.relationships.push({ type: "cloudify.relationships.depends_on", target: "plain" });
  const stack = await world.create("app", blueprint(nodes), { files });
  expect(stack.stack_status_reason).toMatch(/The file theirs could not be placed: chown: .*no-one; touch x/);
  expect(Object.keys(onHost())).toEqual(["plain", "theirs"]);

  rmSync(join(ssh.home, "plain"));
  mkdirSync(join(ssh.home, "plain"));
  expect((await world.remove("app")).stack_status_reason).toContain("The file plain could not be removed");
  expect((await world.remove("app")).stack_status).toBe("DELETE_COMPLETE");
  expect(readFileSync(join(ssh.home, "theirs"), "utf8")).toBe("theirs");
});

test("refuses up front a file in no Compute, a missing one, a bad mode and two at one path", async () => {
  const { world, onHost, blueprint } = await rig();
  const template = blueprint({
    loose: file({}, []),
    missing: file({ resource_path: "absent.txt" }),
    octal: file({ mode: 0o755 }),
    open: file({ mode: 0o777 }),
    one: file({}),
    two: file({}),
  });
  const { status, text } = await world.call("POST", "/stacks", { stack_name: "app", template, files });
  expect(status).toBe(400);
  for (const message of [
    "in no Compute",
    "absent.txt",
    "without a leading 0",
    "is 511, as 0777",
    "both ask for the path plain",
  ])
    expect(text).toContain(message);
  expect(onHost()).toEqual({});
});

test("use_sudo places the file through sudo, with its content on standard input", () => {
  const home = mkdtempSync(join(tmpdir(), "hearth-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFileSync(join(home, "sudo"), '#!/bin/sh\nprintf "%s " "$@" >arguments; shift; exec "$@"\n', { mode: 0o755 });
  const input = placeProgram({ path: "~/file", text: "private", owner: OWNER, mode: "400", useSudo: true });
  execFileSync("sh", { input, env: { HOME: home, PATH: `${home}:${process.env.PATH}` } });
  expect(readFileSync(join(home, "file"), "utf8")).toBe("private");
  expect(readFileSync(join(home, "arguments"), "utf8")).toMatch(/^-n sh -c (?!.*private)/s);
});

test("a host that was rebuilt is refused until its new key is given", async () => {
  const { world, ssh, blueprint } = await rig();
  await world.create("app", blueprint({ plain: file({}) }), { files });
  await ssh.close();
  const rebuilt = await startSshServer({ port: ssh.port });
  onTestFinished(rebuilt.close);
  await world.host.ports.secrets.put("admin", { name: "login", value: rebuilt.key, updatedAt: 0 });

  const template = blueprint({ plain: file({ mode: 600 }) });
  expect((await world.update("app", template, { files })).stack_status_reason).toContain(
    'give its new key as host_key in the agent_config of "server"',
  );
  expect(readdirSync(rebuilt.home)).toEqual([]);
  template.node_templates.server.properties.agent_config.host_key = rebuilt.hostKey;
  expect((await world.update("app", template, { files })).stack_status_reason).toMatch(/successfully/);
  expect(readdirSync(rebuilt.home)).toEqual(["plain"]);
  expect((await world.remove("app")).stack_status).toBe("DELETE_COMPLETE");
  expect(readdirSync(rebuilt.home)).toEqual([]);
});

test("max_retries counts a denied login and a host that is down", async () => {
  const { world, ssh, onHost, blueprint } = await rig();
  const interfaces = lifecycle({ create: { max_retries: 1 }, delete: { max_retries: 0 } });
  const template = blueprint({ plain: { ...file({}), interfaces } });
  const wrong = structuredClone(template);
  wrong.node_templates.server.properties.agent_config.user = "stranger";
  expect((await world.create("app", wrong, { files })).stack_status_reason).toContain(
    "create failed after 2 tries: The host does not accept the login",
  );
  await world.update("app", template, { files });
  expect(Object.keys(onHost())).toEqual(["plain"]);
  await ssh.close();
  expect((await world.remove("app")).stack_status_reason).toMatch(/delete failed: The host/);
  expect((await world.remove("app")).stack_status).toBe("DELETE_COMPLETE");
});
