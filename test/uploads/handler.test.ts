import { strToU8, zipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createUploadHandler } from "../../functions/upload/handler.ts";
import { LIMITS } from "../../shared/limits.ts";
import { batchOf, showing, TICK } from "./events.ts";
import { eventually, startRig } from "./rig.ts";

let rig: Awaited<ReturnType<typeof startRig>>;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.host.close());

const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

test("an archive deploys with its manifest's settings, and a secret output is masked", async () => {
  const main = `heat_template_version: rocky
parameters: {size: {type: string}, password: {type: string, hidden: true}}
outputs: {size: {value: {get_param: size}}, password: {value: {get_param: password}}}`;
  const result = await rig.deploy(
    "p/packed.zip",
    zip({
      "main.yaml": main,
      "env.yaml": "parameters: {size: small, password: hunter22}",
      "hearth.yaml": "environments: [env.yaml]\nparameters: {size: large}\ntags: [a]\ntimeout_minutes: 5",
    }),
  );
  expect(result).toMatchObject({ status: "COMPLETE", stack: { name: "packed", status: "CREATE_COMPLETE" } });
  expect(result.outputs).toEqual({ size: "large", password: "******" });
  expect((await rig.ports.journal.load(result.stack.id)).root).toMatchObject({ tags: ["a"], timeoutMinutes: 5 });
});

test("an update that destroys data needs consent", async () => {
  const server = `heat_template_version: rocky
resources:
  server: {type: OS::Nova::Server, properties: {image: linux, flavor: m1.small}}`;
  expect((await rig.deploy("p/data.yaml", server)).status).toBe("COMPLETE");
  const refused = await rig.deploy("p/data.yaml", showing("none"));
  expect(refused).toMatchObject({ status: "REFUSED", diagnostics: [{ code: "DataLoss" }] });
  expect(refused.reason).toContain("destroy_data: true");
  const consent = zip({ "main.yaml": showing("none"), "hearth.yaml": "destroy_data: true" });
  expect((await rig.deploy("p/data.zip", consent)).status).toBe("COMPLETE");
  expect(await rig.actions("data")).toEqual(["CREATE", "UPDATE"]);
});

test("a rolled-back operation has failed, for the reason that it was rolled back", async () => {
  const main = showing("x", 1).replace("wait_secs: 1", "fail: true");
  const result = await rig.deploy("p/failing.zip", zip({ "main.yaml": main, "hearth.yaml": "rollback: true" }));
  expect(result).toMatchObject({ status: "FAILED", stack: { status: "ROLLBACK_COMPLETE" } });
  expect(result.reason).toContain("slow");
});

test("a faulty template is refused with its line, and makes no stack", async () => {
  const result = await rig.deploy("p/faulty.yaml", showing("{get_param: nothing}"));
  expect(result).toMatchObject({ status: "REFUSED", stack: null, diagnostics: [{ file: "faulty.yaml", line: 5 }] });
  expect(await rig.idOf("faulty")).toBeUndefined();
});

test("a version that is gone, or too large to read, is refused", async () => {
  const events = [rig.put("p/gone.yaml", showing("x")), rig.put("p/big.zip", "", { size: LIMITS.archiveBytes + 1 })];
  rig.versions.clear();
  await rig.send(...events);
  expect(rig.result("p/gone.yaml").reason).toContain("removed");
  expect(rig.result("p/big.zip").reason).toContain("limit of 16 MB");
});

test("a key is decoded once", async () => {
  await rig.send(rig.put("équipe a+b %41/web.yaml", showing("x")));
  await eventually(async () => {
    await rig.send(TICK);
    expect(rig.result("équipe a+b %41/web.yaml").status).toBe("COMPLETE");
  });
  expect(await rig.ports.catalog.holder("équipe a+b %41", "web")).toBeDefined();
});

test.each([
  ["web.yaml", "one folder and one file"],
  ["p/deep/web.yaml", "one folder and one file"],
  ["/web.yaml", "names the project"],
  ["p/web.txt", "must end in"],
  ["p/my web.yaml", '"my web" must start with a letter'],
])("the key %s gets a result that says what is wrong with it", async (key, reason) => {
  await rig.send(rig.put(key, showing("x")));
  expect(rig.result(key)).toMatchObject({ status: "REFUSED", reason: expect.stringContaining(reason) });
});

test("results, folders and removals cause nothing", async () => {
  await rig.deploy("p/kept.yaml", showing("x"));
  rig.results.clear();
  const removal = { ...rig.put("p/kept.yaml", ""), "detail-type": "Object Deleted" };
  const events = [rig.put("results/web.json", "{}"), rig.put("p/", ""), removal];
  expect(await rig.send(...events)).toEqual({ batchItemFailures: [] });
  expect(rig.results.size).toBe(0);
  expect(await rig.actions("kept")).toEqual(["CREATE"]);
});

test("only the messages that could not be handled go back to the queue", async () => {
  expect(await rig.send(TICK, { detail: {} }, TICK)).toEqual({ batchItemFailures: [{ itemIdentifier: "m1" }] });
});

test("an upload that keeps failing is given up, and says so", async () => {
  const bucket = { ...rig.ports.bucket, read: () => Promise.reject(new Error("denied")) };
  const handler = createUploadHandler({ ...rig.ports, bucket });
  await handler(batchOf(rig.put("p/unreadable.yaml", showing("x")), ...Array(10).fill(TICK)));
  expect(rig.result("p/unreadable.yaml")).toMatchObject({ status: "FAILED", stack: null });
});
