import { expect, test } from "vitest";
import { heat, nova } from "../support/boot.ts";
import { attr, hot, outputs, ref, server, value, webResources } from "../support/templates.ts";
import { Witness } from "./leaks.ts";

const SECRET = "firstHalf7Qz9x,secondHalf4Kv2w";
/** Only part of the secret, so that no mask knows it by its text. */
const part = { str_split: [",", { get_param: "word" }, 1] };
const within = (template: string) => ({ str_replace: { template, params: { $: part } } });
const keyed = (key: object = part) => ({ repeat: { for_each: { K: [key] }, template: { K: 1 } } });
const asKey = (key?: object) => ({ yaql: { expression: "$.data[0]", data: keyed(key) } });
const group = (resource_def: object) => heat("ResourceGroup", { resource_def });
const volume = (properties = {}) => ({ type: "OS::Cinder::Volume", properties: { size: 1, ...properties } });

const request = (resources: object, rest = {}) => ({
  stack_name: "s",
  template: hot(resources, { parameters: { word: { type: "string", hidden: true } }, ...rest }),
  parameters: { word: SECRET },
  files: { "inner.yaml": JSON.stringify(hot({}, outputs({ one: 1 }))) },
});

const MISUSES = {
  "an external id": { r: { type: "OS::Cinder::Volume", external_id: part } },
  "an attribute's name": { v: value(1), r: value({ get_attr: ["v", part] }) },
  "a nested output's name": { n: { type: "inner.yaml" }, r: value({ get_attr: ["n", part] }) },
  "a member's name": { g: group(value(1)), r: value({ get_attr: ["g", within("resource.$")] }) },
  "a member's attribute": { g: group(value(1)), r: value({ get_attr: ["g", part] }) },
  "a property's key": { r: { type: "OS::Heat::RandomString", properties: asKey() } },
  "an inner key": { r: server({ networks: keyed() }) },
  "a nested parameter's name": { r: { type: "inner.yaml", properties: asKey() } },
  "an update policy's key": { r: { ...group(value(1)), update_policy: asKey() } },
  "a member's key": { r: group({ type: "OS::Heat::RandomString", properties: asKey() }) },
  "a group's type": { r: group({ type: part }) },
  "a group's file": { r: group({ type: within("$.yaml") }) },
  "an inner group's type": { r: group(group({ type: part })) },
  "a chain's type": { r: heat("ResourceChain", { resources: [part] }) },
  "a parameter's name": { r: value({ get_param: part }) },
  "a yaql expression": { r: value({ yaql: { expression: within("$()"), data: 1 } }) },
  "a digest's algorithm": { r: value({ digest: [part, "text"] }) },
};

test("part of a secret that is misused as a name is refused without being quoted", async () => {
  const witness = await Witness.start({ onDisk: false });
  for (const [misuse, resources] of Object.entries(MISUSES)) {
    const { status, text } = await witness.ask("deployer", "POST", "/stacks", request(resources));
    expect.soft(status, `${misuse}: ${text}`).toBe(400);
  }
  // What the author wrote is still named, though a secret is beside it.
  const beside = {
    v: value(1),
    r: value([part, attr("v", "valeu")]),
    g: group(heat("RandomString", { salt: part, lenght: 1 })),
  };
  expect((await witness.ask("deployer", "POST", "/stacks", request(beside))).text).toMatch(
    /lenght.*valeu|valeu.*lenght/,
  );
  expect(witness.leaks({ SECRET })).toEqual([]);
});

test("nor is it quoted by a fault that shows only while deploying, or shown as an external id", async () => {
  const witness = await Witness.start({ onDisk: false });
  const late = { list_join: ["", [part, attr("random", "value")]] };
  const { template, parameters } = request(
    {
      random: heat("RandomString"),
      known: { type: "OS::Heat::RandomString", external_id: part },
      copy: value(ref("known")),
      key: server({ networks: keyed(late) }),
      type: group({ type: late }),
      name: value({ get_attr: ["random", late] }),
    },
    outputs({ id: ref("known") }),
  );
  await witness.ask("reader", "POST", "/stacks/preview", { stack_name: "s", template, parameters });
  expect((await witness.world.create("s", template, { parameters })).stack_status).toBe("CREATE_FAILED");
  await witness.ask("deployer", "PUT", `${witness.world.path("s")}/preview`, { template, parameters });
  await witness.read("s");
  expect(witness.leaks({ SECRET })).toEqual([]);
});

/** Copies of a value, each with `part` in place of one of its entries, however deep. */
function* withPartIn(whole: unknown): Generator<unknown> {
  if (typeof whole !== "object" || whole === null || "get_resource" in whole) return;
  for (const [key, item] of Object.entries(whole)) {
    for (const changed of [part, ...withPartIn(item)]) yield Object.assign(structuredClone(whole), { [key]: changed });
  }
}

test.runIf(process.env.HEARTH_TEST_FULL)("part of a secret in any property is in no plan or refusal", async () => {
  const witness = await Witness.start({ onDisk: false });
  const resources = {
    ...webResources(),
    vm: server({ key_name: ref("key"), availability_zone: "nova", security_groups: ["default"], metadata: { a: "b" } }),
    key: nova("KeyPair", { name: "k", type: "ssh" }),
    disk: volume({ volume_type: "gp3", name: "d" }),
    mount: {
      type: "OS::Cinder::VolumeAttachment",
      properties: { instance_uuid: ref("vm"), volume_id: ref("disk"), mountpoint: "/dev/vdb" },
    },
    mime: heat("MultipartMime", { parts: [{ config: "text", filename: "f", subtype: "x-shellscript" }] }),
    random: heat("RandomString", { character_classes: [{ class: "digits", min: 1 }] }),
    held: heat("Stack", { template: JSON.stringify(hot({})) }),
  };
  expect((await witness.ask("reader", "POST", "/stacks/preview", request(resources))).status).toBe(200);
  let inputs = 0;
  for (const [name, resource] of Object.entries(resources)) {
    for (const properties of withPartIn(resource.properties)) {
      await witness.ask(
        "reader",
        "POST",
        "/stacks/preview",
        request({ ...resources, [name]: { ...resource, properties } }),
      );
      inputs++;
    }
  }
  expect(witness.leaks({ SECRET })).toEqual([]);
  console.info(`secrets: ${Object.keys(MISUSES).length} misuses, and ${inputs} properties`);
});
