import { afterAll, beforeAll, expect, test } from "vitest";
import { type Host, startHost } from "../../local/host.ts";
import { folderWith, hearth, hot } from "./support.ts";

const TOKEN = "cli-test-token-0123456789";
const ECHO = hot(`
parameters:
  a: {type: string, default: template}
  b: {type: string, default: template}
  c: {type: string, default: template}
resources:
  all:
    type: OS::Heat::Value
    properties: {value: [{get_param: a}, {get_param: b}, {get_param: c}]}
outputs:
  all: {value: {get_attr: [all, value]}}
  big: {value: 9007199254740993}
  word: {value: {get_param: a}}`);

let host: Host;
beforeAll(async () => {
  host = await startHost({ port: 0, sandbox: true, token: TOKEN });
});
afterAll(() => host.close());

/** The CLI in a folder with these files, pointed at a project of its own. */
function project(name: string, files = {}) {
  const cwd = folderWith(files);
  return (line: string, { input = "", token = TOKEN } = {}) =>
    hearth(line.split(" "), { cwd, input, env: { HEARTH_ENDPOINT: `${host.url}/v1/${name}`, HEARTH_TOKEN: token } });
}

test("a stack is deployed, read and destroyed", async () => {
  const run = project("life", {
    "echo.yaml": ECHO,
    "env.yaml": "parameters: {a: env, b: env, c: env}",
    "values.json": '{"b": "file", "c": "file"}',
  });
  const deployed = await run("deploy echo echo.yaml -e env.yaml --parameters values.json -P c=flag");
  expect(deployed).toMatchObject({ code: 0, stderr: "" });
  expect(deployed.stdout).toMatch(/CREATE_COMPLETE +all.*echo: CREATE_COMPLETE\n\nOutputs\n/s);
  expect(deployed.stdout).toContain('all   ["env","file","flag"]');
  expect(deployed.stdout).not.toContain("\x1b");

  const [listed, shown, outputs, word, events, again, unconfirmed] = await Promise.all([
    run("list"),
    run("show echo"),
    run("outputs echo --json"),
    run("outputs echo word"),
    run("events echo --json"),
    run("deploy echo echo.yaml"),
    run("destroy echo"),
  ]);
  expect(listed.stdout).toMatch(/^NAME +STATUS.*\necho +CREATE_COMPLETE.*\n$/);
  expect(shown.stdout).toMatch(/all +OS::Heat::Value +CREATE_COMPLETE/);
  expect(outputs.stdout).toContain('"big": 9007199254740993');
  expect(word.stdout).toBe("env\n");
  expect(JSON.parse(events.stdout).at(-1)).toMatchObject({ resource_name: "echo", resource_status: "CREATE_COMPLETE" });
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('"echo" already exists') });
  expect(unconfirmed).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing was deleted") });

  const destroyed = await run("destroy echo", { input: "y\n" });
  expect(destroyed).toMatchObject({ code: 0, stdout: expect.stringMatching(/echo: DELETE_COMPLETE\n$/) });
  expect(destroyed.stdout).not.toContain("CREATE");
  expect(await run("show echo")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no stack "echo"'),
  });
});

test("--no-wait --json prints the stack, whose events can then be followed", async () => {
  const run = project("later", { "echo.yaml": ECHO });
  const stack = JSON.parse((await run("deploy echo echo.yaml --yes --no-wait --json")).stdout);
  expect(stack).toMatchObject({ stack_name: "echo", stack_status: expect.stringMatching(/^CREATE_/) });
  expect((await run(`events ${stack.id} --follow`)).stdout).toMatch(/CREATE_COMPLETE +echo\n$/);
});

test("a refused template is explained at its source, and creates nothing", async () => {
  const run = project("refused", { "app/bad.yaml": hot("resources:\n  one:\n    type: OS::Heat::Valeu") });
  const { code, stderr } = await run("deploy bad app/bad.yaml");
  expect(stderr).toMatch(/^app\/bad\.yaml:4:5: .*\n {2}4 \| {5}type: OS::Heat::Valeu\n.*\^\n.*Nothing was created/s);
  expect(code).toBe(1);
  expect(JSON.parse((await run("list --json")).stdout)).toEqual([]);
});

test("a failed deployment ends with its root cause and a next step", async () => {
  const run = project("failing", {
    "fails.yaml": hot(`
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}`),
  });
  host.sandbox?.inject({ action: "CreateSubnet", fault: { code: "SubnetLimitExceeded", message: "Too many subnets" } });
  const { code, stdout, stderr } = await run("deploy fails fails.yaml --json");
  expect(stderr).toMatch(/\nCause: subnet: .*Too many subnets.*\nNext: run "hearth destroy fails"/);
  expect(JSON.parse(stdout).stack_status).toBe("CREATE_FAILED");
  expect(code).toBe(1);
});

test("a profile is set from YAML and read back", async () => {
  const run = project("profiled", { "profile.yaml": "flavors: {m1.small: t3.micro}", "bad.yaml": "flavours: {}" });
  expect((await run("profile set profile.yaml")).code).toBe(0);
  expect(await run("profile set bad.yaml")).toMatchObject({ code: 1, stderr: expect.stringContaining("flavours") });
  expect(JSON.parse((await run("profile get")).stdout)).toEqual({ flavors: { "m1.small": "t3.micro" } });
});

test("a reader's token lists but does not deploy, and a wrong one does neither", async () => {
  const run = project("roles", { "echo.yaml": ECHO });
  const token = (await run("token --role reader --ttl 600")).stdout.trim();
  const [listed, deployed, wrong] = await Promise.all([
    run("list", { token }),
    run("deploy echo echo.yaml", { token }),
    run("list", { token: "not-the-token" }),
  ]);
  expect([listed.code, deployed.code, wrong.code]).toEqual([0, 3, 3]);
  expect(wrong.stderr).toMatch(/^error: HEARTH_TOKEN is wrong or has expired.*\n$/);
});
