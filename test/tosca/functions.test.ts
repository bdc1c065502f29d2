import { describe, expect, test } from "vitest";
import { evaluateLate } from "../../shared/dialects/tosca/late.ts";
import { UNKNOWN } from "../../shared/template/unknown.ts";
import { lowered, plain } from "./lowered.ts";

const topology = ({ output = "1", label = "x", inputs = "{}" }) => `
node_types:
  App:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      label: {type: string}
      weight: {type: integer, default: 2, constraints: [{less_than: 10}]}
      meta: {type: map, default: {ports: [80, 443]}}
topology_template:
  inputs: ${inputs}
  node_templates:
    vm: {type: Compute, capabilities: {host: {properties: {num_cpus: 4}}}}
    app: {type: App, properties: {label: ${label}}, requirements: [{host: vm}]}
  outputs:
    out: {value: ${output}}
`;

test.each([
  ["{get_property: [app, meta, ports, 1]}", 443],
  ["{get_property: [vm, host, num_cpus]}", 4],
  ["{get_property: [app, host, num_cpus]}", 4],
  ["{get_property: [app, component_version]}", null],
  ["{get_attribute: [app, weight]}", 2],
  ["{get_attribute: [app, tosca_name]}", "app"],
  ["{get_attribute: [vm, networks, main, 0]}", ["vm", "networks", "main", 0]],
  ["{get_attribute: [app, host, public_address]}", ["vm", "public_address"]],
  ["{get_operation_output: [app, Standard, create, PID]}", ["app", "operation_outputs", "Standard.create", "PID"]],
  ["{get_nodes_of_type: SoftwareComponent}", ["app"]],
  ["{concat: [a, 1, true]}", "a1true"],
  ["{join: [{get_property: [app, meta, ports]}, '-']}", "80-443"],
  ["{token: ['a:b/c', '/:', 2]}", "c"],
  ["{token: ['a::c', ':', 1]}", ""],
])("%s gives %j", (output, expected) => {
  const { faults, outputs } = lowered(topology({ output }));
  expect(faults).toEqual([]);
  expect(outputs.out).toEqual(expected);
});

test.each([
  ["{get_input: nope}", "UnknownInput", "nope"],
  ["{get_property: [ap, label]}", "UnknownNode", 'Did you mean "app"'],
  ["{get_property: [app, labe]}", "UnknownProperty", 'Did you mean "label"'],
  ["{get_property: [app, meta, colour]}", "UnknownEntry", "colour"],
  ["{get_attribute: [app, nope]}", "UnknownAttribute", "nope"],
  ["{get_attribute: [HOST, private_address]}", "MisplacedKeyword", "HOST"],
  ["{get_operation_output: [app, Standard, crate, X]}", "UnknownOperation", "create"],
  ["{get_artifact: [app, war]}", "UnknownArtifact", "war"],
  ["{token: [a, ':']}", "InvalidArgument", "[text, separators, index]"],
  ["{token: [a, ':', 1]}", "InvalidArgument", "too few"],
  ["{token: [{get_attribute: [vm, state]}, ':', one]}", "InvalidArgument", "index"],
])("%s is refused at its line", (output, code, mention) => {
  const { faults, messages } = lowered(topology({ output }));
  expect(faults).toEqual([`${code}@16`]);
  expect(messages).toContain(mention);
});

test("a property that reads itself is refused", () => {
  expect(lowered(topology({ label: "{concat: [{get_property: [SELF, label]}]}" })).faults).toEqual([
    "ReferenceCycle@14",
  ]);
});

test("properties that double at each step are refused", () => {
  const read = (n) => `{get_property: [n${n}, v]}`;
  const nodes = Array.from(
    { length: 40 },
    (_, n) => `    n${n}: {type: T, properties: {v: {concat: [${read(n + 1)}, ${read(n + 1)}]}}}`,
  );
  const { verdicts } = lowered(`
node_types: {T: {derived_from: tosca.nodes.Root, properties: {v: {type: string, default: ""}}}}
topology_template:
  node_templates:
${nodes.join("\n")}
    n40: {type: T}
`);
  expect(verdicts).toEqual(["error LimitExceeded"]);
});

describe("a late call", () => {
  const label = "{concat: [{get_input: scheme}, {token: [{get_attribute: [HOST, private_address]}, '.', 3]}]}";
  const late = () =>
    lowered(topology({ label, inputs: "{scheme: {type: string, default: h}}" }))
      .given("app")
      .get("properties");

  test("is made when the attribute is there", () => {
    const attribute = (node, name) => (node === "vm" && name === "private_address" ? "10.0.0.7" : null);
    expect(plain(evaluateLate(late(), { attribute })).label).toBe("h7");
  });

  test("is unknown until then", () => {
    expect(evaluateLate(late(), { attribute: () => UNKNOWN }).get("label")).toBe(UNKNOWN);
  });
});

describe("an input", () => {
  const bind = (definition, parameters, options = {}) =>
    lowered(topology({ inputs: `{it: ${definition}}`, output: "{get_input: it}" }), { parameters, ...options });

  test.each([
    ["{type: integer}", "7", 7],
    ["{type: string}", "7", "7"],
    ["{type: list}", "[a, 1]", ["a", 1]],
    ["{type: map}", "{get_attribute: [vm, state]}", { get_attribute: ["vm", "state"] }],
  ])("of %s reads the text %s", (definition, it, expected) => {
    const { outputs, read } = bind(definition, { it });
    expect([outputs.out, read]).toEqual([expected, ["it"]]);
  });

  test("is needed unless it is optional, or the template is only validated", () => {
    expect(bind("{type: string}", {}).faults).toEqual(["MissingParameter@11"]);
    expect(bind("{type: string, required: false}", {}).outputs.out).toBe(null);
    expect(bind("{type: string}", {}, { partial: true }).faults).toEqual([]);
  });

  test("must be declared, and meet its constraints", () => {
    expect(bind("{type: string, default: a}", { ti: "b" }).messages).toContain('"ti"');
    expect(bind("{type: integer, constraints: [{less_than: 3}]}", { it: "3" }).messages).toContain('input "it"');
  });

  test("cannot pass for a late call", () => {
    expect(bind("{type: map}", { it: '{"\\uFFFFget_attribute": ["vm", "state"]}' }).faults).toEqual([
      "ReservedCharacter@11",
    ]);
  });

  test("may come from environments, whose registry is warned of", () => {
    const files = { a: "parameters: {it: one}", b: "parameters: {it: two}\nresource_registry: {A: OS::Heat::None}" };
    const { outputs, verdicts } = bind("{type: string}", {}, { files, environmentFiles: ["a", "b"] });
    expect([outputs.out, verdicts]).toEqual(["two", ["warning IgnoredKey"]]);
  });

  test("is checked against the property that it feeds", () => {
    const template = topology({ inputs: "{w: {type: integer, default: 11}}", label: "x, weight: {get_input: w}" });
    expect(() => lowered(template).given("app")).toThrow(/"weight" in node "app"/);
  });
});
