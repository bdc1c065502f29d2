import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { splitAtArrow } from "../../shared/dialects/tosca/arrow.ts";
import { lowered } from "./lowered.ts";

const files = { "run.sh": "echo run", "lib.sh": "echo lib", id_test: "KEY TEXT" };
const nodes = (text, inputs = "{}") =>
  lowered(`topology_template:\n  inputs: ${inputs}\n  node_templates:${text}`, { files });
const all = (names) => `{${names.split(" ").map((name) => `${name}: run.sh`)}}`;

test("operations run in the standard order, each on its host", () => {
  const configure = all(
    "remove_target remove_source add_target add_source post_configure_target pre_configure_source target_changed",
  );
  const { node, needs, faults } = nodes(`
    a: {type: Compute}
    b: {type: Compute}
    db: {type: SoftwareComponent, requirements: [{host: b}]}
    app:
      type: SoftwareComponent
      interfaces: {Standard: ${all("delete stop start configure create")}}
      requirements:
        - host: a
        - dependency: {node: db, relationship: {type: DependsOn, interfaces: {Configure: ${configure}}}}`);
  const steps = (phase) =>
    node("app")
      [phase].map(({ name, host }) => `${name.split(".")[1]}@${host}`)
      .join(" ");
  expect(faults).toEqual([]);
  expect(steps("install")).toBe(
    "create@a pre_configure_source@a configure@a post_configure_target@b start@a add_source@b add_target@a",
  );
  expect(steps("uninstall")).toBe("stop@a remove_source@b remove_target@a delete@a");
  expect(needs("app")).toEqual(["a", "db", "b"]);
  expect(node("app")).toMatchObject({ role: "software", host: "a", count: 1, files: { "run.sh": "echo run" } });
});

test("a Compute waits for the Ports that bind to it", () => {
  const { node, needs } = nodes(`
    vm: {type: Compute, capabilities: {scalable: {properties: {min_instances: 2, max_instances: 3}}}}
    net: {type: tosca.nodes.network.Network}
    port: {type: tosca.nodes.network.Port, requirements: [{binding: vm}, {link: net}]}`);
  expect([needs("vm"), needs("port")]).toEqual([["port"], ["net"]]);
  expect(node("vm")).toMatchObject({ count: 2, relationships: [{ role: "bound_by", target: "port" }] });
  expect(node("port").relationships).toMatchObject([{ role: "links_to", target: "net" }]);
});

test("a Compute has the endpoints of the nodes on it", () => {
  const { node } = nodes(`
    vm: {type: Compute}
    web:
      type: WebServer
      requirements: [{host: vm}]
      capabilities: {data_endpoint: {properties: {port: 8080, network_name: PUBLIC}}}`);
  expect(node("vm").endpoints).toContainEqual({ protocol: "tcp", port: 8080, is_public: true });
});

test("late calls order nodes unless that makes a cycle, and say which variables to collect", () => {
  const reading = (other) =>
    `{type: Compute, interfaces: {Standard: {create: {implementation: run.sh, inputs: {x: {get_operation_output: [${other}, Standard, create, X]}}}}}}`;
  const { needs, node } = nodes(`\n    a: ${reading("b")}\n    b: ${reading("a")}`);
  expect([needs("a"), needs("b")]).toEqual([["b"], []]);
  expect(node("b").install[0].outputs).toEqual({ X: null });
});

test("requirements that form a cycle are valid, but cannot be deployed", () => {
  const needing = (other) => `{type: Compute, requirements: [{dependency: ${other}}]}`;
  expect(nodes(`\n    a: ${needing("b")}\n    b: ${needing("a")}`).verdicts).toEqual(["unsupported DependencyCycle"]);
});

test.each([
  [
    "{type: Compute, attributes: {private_address: {concat: [{get_attribute: [vm, nope]}]}}}",
    ["unsupported UnknownAttribute"],
  ],
  ["{type: Compute, interfaces: {Standard: {create: gone.sh}}}", ["unsupported MissingFile"]],
  ["{type: Compute, interfaces: {Standard: {create: 'https://example.test/a.sh'}}}", ["unsupported RemoteFile"]],
  ["{type: tosca.nodes.Root, interfaces: {Standard: {delete: run.sh}}}", ["unsupported NoHost"]],
  [
    "{type: Compute, interfaces: {Standard: {create: 'tools > a.b'}}}",
    ["error UnknownPlugin", "unsupported PythonPlugin"],
  ],
  ["{type: Compute, interfaces: {Standard: {create: {inputs: {x: {get_input: nope}}}}}}", ["error UnknownInput"]],
  ["{type: Compute, interfaces: {Standard: {create: {inputs: {ctx: 1}}}}}", ["error ReservedName"]],
  [
    "{type: Compute, requirements: [{dependency: {node: vm, relationship: {type: DependsOn, interfaces: {Configure: {target_changed: gone.sh}}}}}]}",
    [],
  ],
])("%s gives %j", (definition, expected) => {
  expect(nodes(`\n    vm: {type: Compute}\n    it: ${definition}`).verdicts).toEqual(expected);
});

describe("the > syntax", () => {
  const configured = (...entries) =>
    nodes(
      `
    vm:
      type: Compute
      attributes: {private_address: {concat: [{get_input: secret}]}}
      interfaces:
        Standard:
          create:
            implementation:
              primary: run.sh
              dependencies:${entries.map((entry) => `\n                - ${JSON.stringify(entry)}`).join("")}`,
      "{user: {type: string, default: ann}, secret: {type: string, default: s3cret}}",
    );

  test("keeps ssh settings apart from what the script gets", () => {
    const { node, faults } = configured(
      "lib.sh",
      "ssh.user > bob",
      "ssh.user > { get_input: user }",
      "ssh.key_filename > id_test",
      "ssh.port > 2222",
      "ssh.use_sudo > 'true'",
      "ssh.hide_output.1 > stderr",
      "process.args.2 > b",
      "process.args.10 > a > z",
      "process.env > {MODE: 1}",
    );
    const { ssh, install, files } = node("vm");
    expect(faults).toEqual([]);
    expect(ssh).toEqual({
      "install 0": { user: "ann", key: "KEY TEXT", port: 2222, use_sudo: true, hide_output: ["stderr"] },
    });
    expect(install[0]).toMatchObject({ uses_ssh: true, process: { args: ["a > z", "b"], env: { MODE: 1 } } });
    expect(install[0].inputs).toEqual({});
    expect(Object.keys(files)).toEqual(["run.sh", "lib.sh"]);
  });

  test("leaves a key file that was not sent to the project's secrets, and says so", () => {
    const { node, verdicts } = configured("ssh.user > bob", "ssh.key_filename > ~/.ssh/stored");
    expect([node("vm").ssh["install 0"].key, verdicts]).toEqual(["~/.ssh/stored", ["warning MissingFile"]]);
  });

  test("never copies the key file to the host", () => {
    expect(Object.keys(configured("id_test", "ssh.key_filename > id_test").node("vm").files)).toEqual(["run.sh"]);
  });

  test("hides an input that feeds a password, however indirectly", () => {
    const { program } = configured(
      "ssh.user > {get_input: user}",
      "ssh.password > {get_attribute: [SELF, private_address]}",
    );
    expect([...program.template.parameters.values()].map(({ hidden }) => hidden)).toEqual([false, true]);
  });

  test.each([
    ["ssh.pasword > hunter2", "UnknownKey"],
    ["colour > hunter2", "UnknownKey"],
    ["ssh.password > 1234", "WrongKind"],
    ["ssh.password > [hunter2", "InvalidYaml"],
    ["ssh.port > 0", "WrongKind"],
  ])("refuses %s at its line, without the value", (entry, code) => {
    const { faults, messages } = configured("ssh.user > bob", entry);
    expect(faults).toEqual([`${code}@15`]);
    expect(messages).not.toMatch(/hunter2|1234/);
  });

  test("splits at the first arrow that is not escaped", () => {
    const text = fc.string({ unit: fc.constantFrom("a", ".", " ", ">", "\\", "é") });
    const splitsBack = fc.property(text, text, (left, right) => {
      const escaped = left.replaceAll(">", "\\>");
      expect(splitAtArrow(escaped)).toEqual({ left: left.trim(), right: undefined });
      expect(splitAtArrow(`${escaped} >${right}`)).toEqual({ left: left.trim(), right: right.trim() });
    });
    fc.assert(splitsBack, { seed: 1 });
  });
});
