import { expect, onTestFinished, test, vi } from "vitest";
import { ENABLE_SECRET, startDevice } from "../support/device.ts";
import { startWorld } from "../support/world.ts";
import { allAnswers, blueprintOf, lifecycle } from "./hosts.ts";

async function deviceAndAuth() {
  const device = await startDevice();
  onTestFinished(device.close);
  const { port, user, password } = device;
  return { device, auth: { ip: "127.0.0.1", port, user, password, errors: ["% "], criticals: ["PANIC"] } };
}

function router(terminal_auth, operations, type = "cloudify.nodes.terminal.Raw") {
  return { type, properties: { terminal_auth }, interfaces: lifecycle(operations) };
}

const calling = (...calls) => ({ inputs: { calls: calls.map((call) => (call.length ? { action: call } : call)) } });
const attribute = (name) => ({ value: { get_attribute: ["router", name] } });

test("installs, retries, updates and uninstalls a device, and keeps its secrets", async () => {
  const [world, { device, auth }] = await Promise.all([startWorld(), deviceAndAuth()]);
  const enable = { action: "enable", responses: [{ question: "Password:", answer: ENABLE_SECRET, newline: true }] };
  const blueprint = (vlans) =>
    blueprintOf(
      {
        router: router(
          { ...auth, store_logs: true },
          {
            create: calling(
              enable,
              "leak is",
              { action: "say r1", save_to: "name" },
              { template_text: "say I am {{ ctx.instance.runtime_properties.name | upper }}", save_to: "greeting" },
            ),
            configure: calling({ template: "vlans.txt", params: { vlans }, save_to: "vlans" }),
            start: calling("flaky"),
            stop: calling({ template_text: "say bye {{ ctx.instance.runtime_properties.name }}" }),
          },
          "cloudify.terminal.raw",
        ),
      },
      { greeting: attribute("greeting"), vlans: attribute("vlans"), finished: attribute("_finished_operations") },
    );
  const files = { "vlans.txt": "\uFEFF{% for id in vlans %}\r\nsay vlan {{ id }}\r\n{% endfor %}\r\n" };

  const stack = await world.create("net", blueprint([10, 20]), { files });
  expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");
  expect(stack.outputs).toMatchObject({ greeting: "I am R1", vlans: "vlan 10\nvlan 20" });
  expect(stack.outputs.finished).toMatchObject({ "cloudify.interfaces.lifecycle.start": true });
  expect([device.times("enable"), device.times("flaky")]).toEqual([1, 2]);
  const shown = await allAnswers(world, "net");
  expect(shown).toContain("is ****** ******");
  expect(shown).toContain("The device answered line 1 of calls[0] with an error.");
  expect(shown).not.toContain(auth.password);
  expect(shown).not.toContain(ENABLE_SECRET);

  device.heard.length = 0;
  expect((await world.update("net", blueprint([30]), { files })).outputs.vlans).toBe("vlan 30");
  expect((await world.remove("net")).stack_status).toBe("DELETE_COMPLETE");
  expect(device.heard).toEqual(["say vlan 30", "exit", "say bye r1", "exit"]);
});

test("fails without repeating on a critical error, an unknown outcome or another host key", async () => {
  const [world, { device, auth }] = await Promise.all([startWorld(), deviceAndAuth()]);
  const create = calling("say once");
  const blueprint = (configure) => blueprintOf({ router: router(auth, { create, configure }) });
  const reasonOf = async (change) => (await change).stack_status_reason;

  expect(await reasonOf(world.create("net", blueprint(calling("leak PANIC"))))).toMatch(
    /configure failed: The device answered line 1 of calls\[0\] with a critical error.*PANIC \*{6}/s,
  );
  expect(await reasonOf(world.update("net", blueprint(calling("drop"))))).toMatch(/is unknown.*connection broke off/);
  expect(device.times("drop")).toBe(1);
  expect(await reasonOf(world.update("net", blueprint({ ...calling("hang"), timeout: 1 })))).toMatch(
    /is unknown.*1 s ran out with no prompt/,
  );
  expect([device.times("say once"), device.times("hang")]).toEqual([1, 1]);

  await device.close();
  const impostor = await startDevice({ port: device.port });
  onTestFinished(impostor.close);
  expect(await reasonOf(world.update("net", blueprint(calling("say hi"))))).toContain("The host's key has changed");
  expect(impostor.heard).toEqual([]);
  const trusted = { ...auth, password: impostor.password, host_key: impostor.hostKey };
  await world.update("net", blueprintOf({ router: router(trusted, { create, configure: calling("say hi") }) }));
  expect(impostor.heard).toEqual(["say hi", "exit"]);
});

test("a session that a restart cuts short is not run again", async () => {
  const [world, { device, auth }] = await Promise.all([startWorld({ onDisk: true }), deviceAndAuth()]);
  await world.begin("net", blueprintOf({ router: router(auth, { create: calling("hang") }) }));
  await vi.waitUntil(() => device.times("hang"), { timeout: 20_000 });
  await world.restart();
  expect((await world.settle("net")).stack_status_reason).toContain(
    "outcome of the terminal session of create is unknown",
  );
  expect(device.times("hang")).toBe(1);
});

test("refuses bad calls before it connects", async () => {
  const [world, { device, auth }] = await Promise.all([startWorld(), deviceAndAuth()]);
  const faults = [
    [{ user: "" }, "say hi", "needs terminal_auth.user"],
    [{ ip: "" }, "say hi", "needs terminal_auth.ip"],
    [{}, { template: "gone.txt" }, "gone.txt"],
    [{}, { template_text: "\n{% if %}" }, "calls[0].template_text, line 2"],
    [{}, { action: "x", responses: [{ question: "Sure?", answer: true }] }, "quote them"],
    [{}, { action: "x", errors: "% " }, "calls[0].errors must be a list"],
  ];
  const stops = [{ template: "bye.txt" }, { action: "x", retry_count: "many" }];
  const late = stops.map((call, i) => [`late${i}`, router(auth, { stop: calling(call) })]);
  const nodes = faults.map(([change, call], i) => [`n${i}`, router({ ...auth, ...change }, { create: calling(call) })]);
  const reply = await world.call("POST", "/stacks", {
    stack_name: "net",
    template: blueprintOf(Object.fromEntries([...nodes, ...late])),
  });
  expect(reply.status).toBe(400);
  for (const [, , message] of faults) expect(reply.text).toContain(message);
  expect(reply.text).toContain("bye.txt");
  expect(reply.text).toContain("In stop, calls[0].retry_count must be an integer");
  expect(device.heard).toEqual([]);
});

test("a device that never accepted the login has nothing to uninstall", async () => {
  const [world, { device, auth }] = await Promise.all([startWorld(), deviceAndAuth()]);
  const operations = { create: { ...calling("say hi"), max_retries: 1 }, delete: calling("say bye") };
  const stack = await world.create("net", blueprintOf({ router: router({ ...auth, password: "wrong" }, operations) }));
  expect(stack.stack_status_reason).toContain("does not accept the login");
  expect((await world.remove("net")).stack_status).toBe("DELETE_COMPLETE");
  expect(device.heard).toEqual([]);
});
