import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { resume } from "../../shared/engine/resume.ts";
import { LIMITS } from "../../shared/limits.ts";
import { folderWith, hearthHere, spawnHearth } from "../cli/support.ts";
import { attr, hot, outputs, value } from "../support/templates.ts";
import { TOKEN } from "../support/world.ts";
import { condition, handle, patientWorld, send, untilWaiting, urlOf } from "./support.ts";

test("a hundred guests that signal at once are each counted once", async () => {
  const world = await patientWorld();
  await world.begin(
    "s",
    hot({ handle: handle(), wait: condition({ count: 100 }) }, outputs({ data: attr("wait", "data") })),
  );
  await untilWaiting(world);
  const url = await urlOf(world);
  const guests = Array.from({ length: 100 }, (_, index) => index);
  const replies = await Promise.all(guests.map((data) => send(url, { data })));
  expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
  expect(Object.values(JSON.parse((await world.settle("s")).outputs.data)).sort((a, b) => a - b)).toEqual(guests);
});

test("a wait runs no rounds, and resume makes up for a wake-up that was lost", async () => {
  const world = await patientWorld();
  const { ports } = world.host;
  await world.begin("s", hot({ handle: handle(), wait: condition({ timeout: 3000 }) }));
  await untilWaiting(world);
  await vi.waitUntil(() => world.clock.sleeping === 1);
  world.clock.advance(2_990_000);
  expect(world.clock.sleeping).toBe(1);

  vi.spyOn(ports.executions, "start").mockRejectedValueOnce(new Error("crashed"));
  expect((await send(await urlOf(world))).status).toBe(200);
  expect((await world.show("s")).stack_status).toBe("CREATE_IN_PROGRESS");
  await resume(ports);
  expect((await world.settle("s")).stack_status).toBe("CREATE_COMPLETE");
});

test("a token opens its own resource and nothing else, and only while that lives", async () => {
  const world = await patientWorld();
  const { journal } = world.host.ports;
  const { id } = await world.create(
    "s",
    hot({ handle: handle(), other: handle(), copy: value(attr("handle", "curl_cli")) }),
  );
  const [url, other] = [await urlOf(world), await urlOf(world, "other")];
  const token = url.split("/").at(-2);
  const secret = token.split(".")[2];
  const { sequence } = await journal.load(id);
  for (const wrong of [
    url.replace(secret, "0".repeat(48)),
    other.replace(/\w{48}/, secret),
    url.replace(`${token}/`, ""),
  ]) {
    expect((await send(wrong)).status).toBe(401);
  }
  expect((await send(`${world.endpoint}${world.path("s")}/resources/handle/signal`, {}, { token })).status).toBe(401);
  expect((await send(url, { data: "x".repeat(LIMITS.signalBytes) })).status).toBe(413);
  expect((await journal.load(id)).sequence).toBe(sequence);

  const statuses = [];
  for (let n = 0; n < 5; n++) statuses.push((await send(url, { data: "x".repeat(250_000) })).status);
  expect(statuses).toEqual([200, 200, 200, 200, 400]);

  vi.spyOn(journal, "load").mockRejectedValueOnce(new Error("down"));
  expect((await send(url)).status).toBe(500);
  const shown = await Promise.all(
    ["/resources?with_detail=true", "/events"].map((path) => world.call("GET", world.path("s") + path)),
  );
  expect(world.logs.join()).toContain("/guest/{token}/signal");
  expect([...world.logs, ...shown.map(({ text }) => text)].join()).not.toContain(secret);

  await world.update("s", hot({ handle: handle({ signal_transport: "CFN_SIGNAL" }), other: handle() }));
  expect([(await send(url)).status, (await send(other)).status]).toEqual([401, 200]);
  await world.remove("s");
  expect((await send(other)).status).toBe(401);
});

test("a handle keeps its URL when Hearth moves, and a plan warns of an address that will not work", async () => {
  const world = await patientWorld();
  const template = hot({ handle: handle() }, outputs({ command: attr("handle", "curl_cli") }));
  const before = await world.create("s", template);
  const preview = async () => (await world.call("PUT", `${world.path("s")}/preview`, { template })).text;
  expect(await preview()).not.toContain("Its URL");
  Object.assign(world.host.ports.publicAddress, { unreachable: true });
  expect(await preview()).toContain("a loopback address");
  Object.assign(world.host.ports.publicAddress, { url: "https://hearth.example", unreachable: false });
  expect(await preview()).toContain("though Hearth is now at https://hearth.example");
  expect((await world.update("s", template)).outputs).toEqual(before.outputs);
  expect((await hearthHere(["serve", "--public-url", "https://a.example/$(id)"])).stderr).toContain("Give an http");
});

test("curl_cli works in a real shell, against hearth serve", async () => {
  const env = { HEARTH_TOKEN: TOKEN };
  const server = spawnHearth(["serve", "--sandbox", "--port", "0"], { cwd: folderWith(), env });
  let said = "";
  server.stdout.on("data", (chunk) => {
    said += chunk;
  });
  const [, endpoint] = await vi.waitUntil(() => /HEARTH_ENDPOINT=(\S+)/.exec(said), { timeout: 50_000 });
  const call = async (method, path, body) =>
    (await fetch(endpoint + path, { method, headers: { "x-auth-token": TOKEN }, body: JSON.stringify(body) })).text();
  const output = () =>
    vi.waitFor(async () => {
      const { stack } = JSON.parse(await call("GET", "/stacks/s"));
      expect(stack.stack_status).toMatch(/_COMPLETE$/);
      return stack.outputs[0].output_value;
    }, 20_000);

  const first = hot({ handle: handle() }, outputs({ command: attr("handle", "curl_cli") }));
  await call("POST", "/stacks", { stack_name: "s", template: first });
  const command = await output();
  const second = hot({ handle: handle(), wait: condition({ count: 2 }) }, outputs({ data: attr("wait", "data") }));
  await call("PUT", "/stacks/s", { template: second });
  const script = `${command}\n${command} --data-binary '{"status": "SUCCESS", "data": "up"}'`;
  await promisify(execFile)("sh", ["-ec", script], { env: { PATH: process.env.PATH } });
  expect(await output()).toBe('{"1": null, "2": "up"}');
});

test("a token follows its resource to the stack that adopts it, and signals are rationed", async () => {
  const world = await patientWorld();
  const template = hot({ handle: handle() }, outputs({ token: attr("handle", "token") }));
  const { token } = (await world.create("s", template)).outputs;
  const { text } = await world.call("DELETE", `${world.path("s")}/abandon`);
  const signal = async (body) => (await send(`${world.host.url}/guest/signal`, body, { token })).status;
  expect(await signal({})).toBe(401);
  expect((await world.create("heir", undefined, { adopt_stack_data: text })).outputs).toEqual({ token });

  const { signalsKept, signalsPerHour } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { signalsKept, signalsPerHour }));
  Object.assign(LIMITS, { signalsKept: 1, signalsPerHour: 2 });
  const statuses = [];
  for (const body of [{ id: 1 }, { id: 2 }, { id: 1, data: 1 }, { id: 1, data: 1 }, { id: 1, data: 2 }]) {
    statuses.push(await signal(body));
  }
  expect(statuses).toEqual([200, 400, 200, 200, 429]);
  world.clock.advance(3_600_000);
  expect(await signal({ id: 1, data: 2 })).toBe(200);
});
