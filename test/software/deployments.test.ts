import { expect, test } from "vitest";
import { heat, refusalOf, shownOf } from "../support/boot.ts";
import { mutations } from "../support/history.ts";
import { attr, hot, outputs, ref, server, webResources } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";
import { deployment, eventually, guestOf, host, resource, script } from "./support.ts";

const ALL = ["CREATE", "UPDATE", "DELETE", "SUSPEND", "RESUME"];

async function patientWorld() {
  const world = await startWorld();
  world.clock.holdLongWaits();
  return world;
}

test("a deployment runs on each of its actions, and counts only the answer to the current one", async () => {
  const world = await patientWorld();
  const inputs = [{ name: "port", default: 80 }, { name: "size" }, { name: "disk", replace_on_change: true }];
  const template = (size: number, disk = "a") =>
    hot(
      {
        host: host({ software_config_transport: "POLL_SERVER_HEAT" }),
        config: script("#!/bin/sh", { inputs, outputs: [{ name: "result" }] }),
        app: deployment({
          actions: ALL,
          input_values: { size, disk, extra: [1] },
          signal_transport: "TEMP_URL_SIGNAL",
        }),
      },
      outputs({ id: ref("app"), result: attr("app", "result"), out: attr("app", "deploy_stdout") }),
    );
  const path = await world.begin("s", template(1));
  const guest = await guestOf(world);
  const create = await guest.next("CREATE");
  expect(create).toMatchObject({ group: "script", config: "#!/bin/sh", outputs: [{ name: "result" }] });
  expect(create.given).toMatchObject({
    port: 80,
    size: 1,
    extra: [1],
    deploy_server_id: guest.id,
    deploy_stack_id: path.replace("/stacks/", ""),
    deploy_resource_name: "app",
    deploy_signal_verb: "PUT",
  });
  expect((await resource(world, "app")).resource_status_reason).toMatch(
    new RegExp(`^Waiting for ${guest.id} to run its CREATE config, until 2\\d{3}-`),
  );
  expect((await (await fetch(`${guest.url}?instance=i-0`)).json()).deployments).toEqual([]);
  expect((await fetch(create.given.deploy_signal_id.replace(/results.*/, "metadata"))).status).toBe(404);
  expect((await fetch(create.given.deploy_signal_id, { method: "PUT", body: "[]" })).status).toBe(400);
  expect(await create.answer({ result: "x".repeat(300_000) })).toBe(413);
  expect(await create.answer({ result: "one", deploy_stdout: `${"x".repeat(900_000)}end` })).toBe(200);
  expect(await create.answer({ result: "again" })).toBe(200);
  const created = await world.settle("s");
  expect(created.outputs).toMatchObject({ result: "one", out: `${"x".repeat(16_381)}end` });

  const { id } = created.outputs;
  const listed = (await world.call("GET", `/software_deployments?server_id=${guest.id}`)).json.software_deployments;
  expect(listed).toMatchObject([{ id, status: "COMPLETE", config_id: create.id, output_values: { result: "one" } }]);
  expect((await world.call("GET", `/software_deployments/${id}`)).json.software_deployment).toEqual(listed[0]);
  expect((await world.call("GET", "/software_configs")).json.software_configs).toHaveLength(2);
  const shown = await world.call("GET", `/software_configs/${create.id}`);
  expect(shown.json.software_config.config).toBe("#!/bin/sh");
  expect(shown.text + (await shownOf(world, "s", ["host", "app"]))).not.toContain("/guest/");

  const calls = mutations(world).length;
  expect((await world.patch("s", {})).outputs).toEqual(created.outputs);
  expect(mutations(world)).toHaveLength(calls);
  expect(await guest.jobs()).toMatchObject([{ id: create.id }]);

  const updating = world.update("s", template(2));
  const update = await guest.next("UPDATE");
  await create.answer({ deploy_status_code: 1 });
  await update.answer({ result: "two" });
  expect(await updating).toMatchObject({ stack_status: "UPDATE_COMPLETE", outputs: { id, result: "two" } });

  const replacing = world.update("s", template(2, "b"));
  await (await guest.next("CREATE")).answer();
  const old = await guest.next("DELETE");
  expect(old.given.disk).toBe("a");
  await old.answer();
  expect((await replacing).outputs).toEqual({ id: expect.not.stringContaining(id), result: null, out: null });

  for (const action of ["SUSPEND", "RESUME", "DELETE"]) {
    const acting = action === "DELETE" ? world.remove("s") : world.act("s", action.toLowerCase());
    await (await guest.next(action)).answer();
    expect((await acting).stack_status).toBe(`${action}_COMPLETE`);
  }
  expect((await fetch(guest.url)).status).toBe(401);
  expect(await world.leftovers()).toEqual([]);
});

test("a failure is quoted without secrets, a rollback runs the old config, and a failing DELETE blocks once", async () => {
  const world = await patientWorld();
  const template = (word: string) =>
    hot({
      host: host(),
      password: heat("RandomString"),
      config: script(
        { list_join: [" ", [word, attr("password", "value")]] },
        { outputs: [{ name: "oops", error_output: true }] },
      ),
      app: deployment({ actions: ALL }),
    });
  await world.begin("s", template("old"));
  const guest = await guestOf(world);
  const create = await guest.next("CREATE");
  const password = create.config.slice(4);
  await create.answer({ deploy_stdout: password });
  await world.settle("s");

  const updating = world.update("s", template("new"), { disable_rollback: false });
  const deploy_stderr = `${"noise\n".repeat(2000)}local request denied: ${password}`;
  await (await guest.next("UPDATE")).answer({ deploy_status_code: 3, deploy_stderr, oops: "full" });
  const undo = await guest.next("UPDATE");
  expect(undo.config).toBe(create.config);
  await undo.answer({ deploy_stdout: password });
  expect((await updating).stack_status).toBe("ROLLBACK_COMPLETE");
  const paths = ["/software_deployments", `/software_configs/${undo.id}`, `/software_deployments/metadata/${guest.id}`];
  const replies = await Promise.all(paths.map((path) => world.call("GET", path)));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  const shown = (await shownOf(world, "s", ["app"])) + replies.map(({ text }) => text);
  expect(shown).toMatch(
    /exited with code 3 and set the error output oops to \\"full\\"[^"]*local request denied: \*{6}"/,
  );
  expect(shown).not.toContain(password);

  for (const status of ["DELETE_FAILED", "DELETE_COMPLETE"]) {
    const deleting = world.remove("s");
    await (await guest.next("DELETE")).answer({ deploy_status_code: 1 });
    expect((await deleting).stack_status).toBe(status);
  }
});

test("a guest that is silent or gone is explained, and does not keep its stack from being deleted", async () => {
  const world = await startWorld();
  const template = (actions: string[]) => hot({ host: host(), config: script(""), app: deployment({ actions }) });
  const failed = await world.create("never", template(ALL), { timeout_mins: 5 });
  expect(failed.stack_status_reason).toMatch(
    /did not report on its CREATE config.*get-console-output --region \S+ --instance-id i-\w+/,
  );
  await world.create("silent", template(["DELETE"]));
  await world.create("gone", template(["DELETE"]));
  await world.ec2("TerminateInstances", { InstanceIds: [(await guestOf(world, "host", "gone")).id] });
  const reasons = { never: "never reported", silent: "did not report on its DELETE", gone: "is not running" };
  for (const [stack, reason] of Object.entries(reasons)) {
    expect((await world.remove(stack)).stack_status).toBe("DELETE_COMPLETE");
    expect((await world.call("GET", `${world.path(stack)}/events`)).text).toContain(reason);
  }
  expect(await world.leftovers()).toEqual([]);
});

test("groups, structured configs and components reach each server, in the order of their names", async () => {
  const world = await patientWorld();
  const servers = { a: ref("host"), b: ref("other") };
  const template = hot(
    {
      host: host(),
      other: host(),
      map: heat("StructuredConfig", { config: { at: [{ input: "x" }, { input: "none" }, { get_input: "x" }] } }),
      all: {
        update_policy: { batch_create: { max_batch_size: 1 } },
        ...heat("StructuredDeployments", {
          name: "2",
          config: ref("map"),
          servers,
          input_key: "input",
          input_values: { x: 1 },
        }),
      },
      config: heat("SoftwareComponent", { configs: [{ actions: ["CREATE"], tool: "script", config: "true" }] }),
      quiet: deployment({ name: "1", actions: ["DELETE"], signal_transport: "NO_SIGNAL" }),
    },
    outputs({ outs: attr("all", "deploy_stdouts"), code: attr("all", "deploy_status_code", "b") }),
  );
  await world.begin("s", template);
  const [first, second] = [await guestOf(world), await guestOf(world, "other")];
  await eventually(async () => (await first.jobs()).length === 2);
  const [component, structured] = await first.jobs();
  expect(component).toMatchObject({ name: "1", group: "component", config: { configs: [{ tool: "script" }] } });
  expect(component.given).not.toHaveProperty("deploy_signal_id");
  expect(structured.config).toEqual({ at: [1, null, { get_input: "x" }] });
  expect(await second.jobs()).toEqual([]);
  await structured.answer({ deploy_stdout: "A" });
  await second.next("CREATE");
  const nested = (await resource(world, "all")).links.at(-1).href.replace(world.endpoint, "");
  await world.call("POST", `${nested}/resources/b/signal`, { deploy_stdout: "B", deploy_status_code: 0 });
  expect((await world.settle("s")).outputs).toEqual({ outs: { a: "A", b: "B" }, code: 0 });
});

test("what cannot work is refused or warned about before anything is made", async () => {
  const world = await startWorld();
  const twice = [{ tool: "script" }, { tool: "script", actions: ["UPDATE"] }];
  const refusal = await refusalOf(
    world,
    hot({
      host: host(),
      raw: server({ user_data_format: "RAW" }),
      config: heat("StructuredConfig", { config: { a: { get_input: "nam" } }, inputs: [{ name: "name" }] }),
      component: heat("SoftwareComponent", { configs: twice }),
      a: deployment({ server: ref("raw") }),
      b: deployment({ server: "i-0123" }),
      c: deployment({ config: "other" }),
      d: heat("StructuredDeployment", { config: ref("config"), server: ref("host"), input_values_validate: "STRICT" }),
    }),
  );
  for (const part of ["SOFTWARE_CONFIG", '"i-0123" is not a server', '"other" is not the id', 'mean "name"', "UPDATE"])
    expect(refusal).toContain(part);
  const config = script("", { group: "puppet" });
  const { net, subnet } = webResources();
  const app = deployment({ signal_transport: "HEAT_SIGNAL" });
  const template = hot({ net, subnet, host: host({ networks: [{ network: ref("net") }] }), config, app });
  const { text } = await world.call("POST", "/validate", { template });
  expect(text).toMatch(/puppet.*needs os-collect-config/);
  expect(text).toContain("no Keystone user");
  expect(text).toContain("no way out to fetch");
});
