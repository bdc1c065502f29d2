import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, hearthHere, hot } from "../cli/support.ts";
import { startWorld, TOKEN } from "../support/world.ts";
import { textOf } from "./pages.ts";

/** The test that deploys and deletes each example. */
const TESTS = {
  chained: "test/cloudify/chained-example.test.ts",
  prerequisites: "test/docs/examples.test.ts",
  "two-tier": "test/tosca/operations.test.ts",
  "web-server": "test/docs/examples.test.ts",
};

test("every example has a test that deploys it", () => {
  expect(readdirSync("examples").sort()).toEqual(Object.keys(TESTS));
  for (const [name, file] of Object.entries(TESTS)) expect(textOf(file)).toContain(`examples/${name}`);
});

/** A project with no profile, as a new user has. */
async function newProject() {
  const world = await startWorld();
  const env = { HEARTH_ENDPOINT: world.endpoint, HEARTH_TOKEN: TOKEN };
  await world.call("PUT", "/profile", {});
  const deploy = async (cwd: string, line: string) => {
    const { code, stdout, stderr } = await hearthHere(["deploy", ...line.split(" "), "--no-wait"], { cwd, env });
    expect(code, stdout + stderr).toBe(0);
    const stack = await world.settle(line.replace(/ .*/, ""));
    expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");
    return stack.outputs;
  };
  return { world, deploy };
}

test("the web server takes its production environment, and leaves nothing", async () => {
  const { world, deploy } = await newProject();
  const { url, instance_id: InstanceId } = await deploy("examples/web-server", "web template.yaml -e production.yaml");
  const [instance] = (await world.ec2("DescribeInstances", { InstanceIds: [InstanceId] })).Reservations[0].Instances;
  expect([instance.InstanceType, url]).toEqual(["c5.xlarge", `http://${instance.PublicIpAddress}/`]);
  const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId, Attribute: "userData" });
  expect(atob(UserData.Value)).toContain("Welcome");
  expect((await world.remove("web")).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
});

test("another stack finds the prerequisites by name, and they leave nothing", async () => {
  const { world, deploy } = await newProject();
  await deploy("examples/prerequisites", "base template.yaml -P key_name=mine -P network_name=lan");
  const template = hot(`
resources:
  vm:
    type: OS::Nova::Server
    properties: {image: debian-12, flavor: m1.small, key_name: mine, networks: [{network: lan}]}
outputs: {id: {value: {get_resource: vm}}}`);
  const { id } = await deploy(folderWith({ "vm.yaml": template }), "vm vm.yaml");
  const [instance] = (await world.ec2("DescribeInstances", { InstanceIds: [id] })).Reservations[0].Instances;
  expect(instance).toMatchObject({ KeyName: "mine", PrivateIpAddress: expect.stringMatching(/^10\.0\.0\./) });
  for (const name of ["vm", "base"]) expect((await world.remove(name)).stack_status).toBe("DELETE_COMPLETE");
  expect(await world.leftovers()).toEqual([]);
});
