import { afterAll, beforeAll, expect, test } from "vitest";
import { mutations } from "../support/history.ts";
import { World } from "../support/world.ts";

let world: World;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

const submit = (body: string) =>
  world.call("POST", "/stacks", {
    stack_name: "bad",
    template_name: "site.yaml",
    template: `heat_template_version: 2018-08-31\nresources:\n  net: {type: OS::Neutron::Net}\n${body}`,
  });

test.each([
  ["broken YAML", "  a: {type: [}\n", /^site\.yaml:4:\d+: /],
  ["an unknown type", "  a:\n    type: OS::Heat::Valu\n", /^site\.yaml:5:5: .*Did you mean "OS::Heat::Value"/],
  [
    "an unknown property",
    "  a:\n    type: OS::Neutron::Net\n    properties:\n      nmae: x\n",
    /^site\.yaml:7:7: .*"nmae"/,
  ],
  ["a missing property", "  a:\n    type: OS::Heat::Value\n", /^site\.yaml:4:3: .*"value".*required/],
  [
    "an unknown parameter",
    "  a: {type: OS::Heat::Value, properties: {value: {get_param: ghost}}}\n",
    /^site\.yaml:4:.*ghost/,
  ],
  [
    "an unknown reference",
    "  a: {type: OS::Heat::Value, properties: {value: {get_resource: ghost}}}\n",
    /^site\.yaml:4:.*ghost/,
  ],
  [
    "an unknown attribute",
    "outputs:\n  o:\n    value: {get_attr: [net, nam]}\n",
    /^site\.yaml:6:.*Did you mean "name"/,
  ],
  [
    "a cycle",
    "  a: {type: OS::Neutron::Net, depends_on: b}\n  b: {type: OS::Neutron::Net, depends_on: a}\n",
    /^site\.yaml:4:3: .*"a" needs "b" needs "a"/,
  ],
  [
    "an image that the profile lacks",
    "  a:\n    type: OS::Nova::Server\n    properties:\n      flavor: m1.small\n      image: golden\n",
    /^site\.yaml:8:7: .*golden.*profile/s,
  ],
])("%s is refused with its line before anything is created", async (_, body, message) => {
  const { status, json } = await submit(body);
  expect(status).toBe(400);
  expect(json.error.message).toMatch(message);
  expect(mutations(world)).toEqual([]);
  expect((await world.call("GET", "/stacks")).json.stacks).toEqual([]);
});

test("every fault is reported at once, and none that merely follows from another", async () => {
  const { json } = await submit(
    [
      "  a: {type: OS::Nope}",
      "  b: {type: OS::Heat::Value, properties: {value: {get_attr: [a, anything]}}}",
      "  c: {type: OS::Heat::Value, properties: {value: 1, colour: red}}",
    ].join("\n"),
  );
  expect(json.error.diagnostics).toMatchObject([
    { code: "UnknownType", line: 4 },
    { code: "UnknownProperty", line: 6 },
  ]);
});

test.each([
  ["dns_name", "web-1.example.org", "-web"],
  ["dns_domain", "example.org.", "example.org"],
  ["rel_dns_name", "web", "web."],
  ["iso_8601", "2030-02-28T12:00:00+01:00", "2030-02-30"],
  ["timezone", "Europe/Oslo", "Europe/Atlantis"],
  ["nova.flavor", "m1.small", "m1.colossal"],
])("the custom constraint %s takes %s but not %s", async (custom_constraint, good, bad) => {
  const template = {
    heat_template_version: "rocky",
    parameters: { given: { type: "string", constraints: [{ custom_constraint }] } },
  };
  const statusFor = async (given: string) =>
    (await world.call("POST", "/validate", { template, parameters: { given } })).status;
  expect([await statusFor(good), await statusFor(bad)]).toEqual([200, 400]);
});

test("types that have no counterpart are valid, but a deployment is refused with all of them and the way round", async () => {
  const body = "  a: {type: OS::Keystone::Role}\n  b: {type: OS::Contrail::VirtualNetwork}\n";
  const { json } = await submit(body);
  expect(json.error.diagnostics).toMatchObject([
    { severity: "unsupported", line: 4, message: expect.stringContaining("OS::Keystone::Role: OS::Heat::None") },
    { severity: "unsupported", line: 5 },
  ]);
  const template = `heat_template_version: rocky\nresources:\n${body}`;
  expect((await world.call("POST", "/validate", { template })).status).toBe(200);
});

test("two ports that ask for one address are refused, with the address", async () => {
  const port =
    "{type: OS::Neutron::Port, properties: {network: {get_resource: net}, fixed_ips: [{ip_address: 10.2.0.9}]}}";
  const subnet = "{type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.2.0.0/24}}";
  const { json } = await submit(`  subnet: ${subnet}\n  a: ${port}\n  b: ${port}\n`);
  expect(json.error.message).toMatch(/of "a": both ask for the address 10\.2\.0\.9 in \(known later\)\./);
});
