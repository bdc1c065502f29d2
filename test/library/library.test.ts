import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as library from "../../library/index.ts";
import { startWorld, TOKEN } from "../support/world.ts";

const { HearthClient, HearthError, validate } = library;
const FILES = {
  "good.yaml": `heat_template_version: 2018-08-31
parameters:
  settings: { type: json }
  size: { type: number, constraints: [range: { max: 5 }] }
resources:
  kept: { type: OS::Heat::Value, properties: { value: [{ get_param: settings }, { get_param: size }] } }
outputs:
  kept: { value: { get_attr: [kept, value] } }
`,
  "bad.yaml": "heat_template_version: 2018-08-31\nresources:\n  a: { type: OS::Heat::None, depends_on: b }\n",
  "env.yaml": "parameters: { size: 1, settings: {} }\n",
};
let folder: string;
const at = (name) => join(folder, name);

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "hearth-"));
  for (const [name, text] of Object.entries(FILES)) await writeFile(at(name), text);
});
afterAll(() => rm(folder, { recursive: true }));

test("exports only what it promises", () => {
  expect(Object.keys(library).sort()).toEqual(["HearthClient", "HearthError", "validate"]);
});

test("validate gives every fault as a diagnostic, at the user's path", async () => {
  expect(await validate(at("good.yaml"))).toEqual({
    valid: true,
    dialect: "hot",
    resources: ["kept"],
    diagnostics: [],
  });
  expect(await validate(at("bad.yaml"))).toMatchObject({
    valid: false,
    diagnostics: [{ file: at("bad.yaml"), line: 3 }],
  });
  expect(await validate(at("none.yaml"))).toMatchObject({ valid: false, diagnostics: [{ file: at("none.yaml") }] });
  expect(await validate(at("good.yaml"), { parameters: { size: 6 } })).toMatchObject({
    valid: false,
    diagnostics: [{ code: "ConstraintViolated" }],
  });
});

test("the client takes a stack through its life, in plain data", async () => {
  const client = new HearthClient({ endpoint: `${(await startWorld()).endpoint}/`, token: TOKEN });
  const environments = [at("env.yaml")];
  const parameters = { settings: { ports: [80, 1.5], on: true } };
  const { id } = await client.create("web", at("good.yaml"), { environments, parameters, tags: ["blue"] });
  expect(await client.wait(id)).toMatchObject({
    stack_status: "CREATE_COMPLETE",
    outputs: [{ output_key: "kept", output_value: [parameters.settings, 1] }],
  });
  expect(await client.resources("web")).toMatchObject([{ resource_name: "kept", resource_type: "OS::Heat::Value" }]);
  let after: string | undefined;
  for await (const event of client.events("web")) after = event.id;

  const refusal = await client.update("web", at("bad.yaml")).catch((error) => error);
  expect(refusal).toBeInstanceOf(HearthError);
  expect(refusal.diagnostics).toMatchObject([{ file: at("bad.yaml"), line: 3 }]);

  await client.update("web", at("good.yaml"), { environments, parameters: { size: 2 } });
  await client.wait("web");
  expect(await client.get("web")).toMatchObject({ tags: ["blue"], outputs: [{ output_value: [{}, 2] }] });
  const actions = new Set();
  for await (const event of client.events("web", { after })) actions.add(event.resource_status);
  expect(actions).toContain("UPDATE_COMPLETE");
  expect(await client.list()).toMatchObject([{ id, stack_name: "web" }]);

  expect((await client.wait((await client.delete("web")).id)).stack_status).toBe("DELETE_COMPLETE");
  await expect(client.get("web")).rejects.toThrow(HearthError);
  expect(() => new HearthClient({ endpoint: "localhost" })).toThrow(HearthError);
});
