import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/runs.ts";
import { BAG, link, lowered, ROOT } from "./language-support.ts";

const output = (value) => `outputs: {o: {value: ${value}}}\n`;
const operation = (body) =>
  `node_templates: {n: {${ROOT}, interfaces: {cloudify.interfaces.lifecycle: {create: ${body}}}}}`;
const scaled = (members, count = 2) =>
  `groups: ${JSON.stringify(Object.fromEntries(Object.entries(members).map(([name, list]) => [name, { members: list }])))}
policies: {p: {type: cloudify.policies.scaling, targets: [${Object.keys(members)}], properties: {default_instances: ${count}}}}\n`;
const TWO = `node_templates: {a: {${ROOT}}, b: {${ROOT}}, c: {${ROOT}, relationships: [${link("contained_in", "a")}]}}\n`;

describe("the document", () => {
  test.each([
    [1, output("{concat: [a]}")],
    [1, operation("{implementation: script.a.b, max_retries: 1}")],
    [2, "description: x"],
    [2, "dsl_definitions: {a: 1}"],
    [2, "data_types: {T: {}}"],
    [2, "inputs: {a: {required: false}}"],
    [3, output("{merge: [{}]}")],
    [3, `node_templates: {n: {${ROOT}, capabilities: {scalable: {}}}}`],
    [3, TWO + scaled({ g: ["a"] })],
    [4, "inputs: {a: {type: list, item_type: integer, default: []}}"],
    [4, "inputs: {a: {type: secret_key, default: k}}"],
    [4, "workflows: {w: {mapping: script.a.b, availability_rules: {available: true}}}"],
    [5, "node_types: {T: {runtime_properties: {a: {type: string}}}}"],
  ])("1_%i brings %s", (minor, body) => {
    expect(lowered(body, { minor: minor - 1 }).codes).toContain("NeedsLaterVersion");
    expect(lowered(body, { minor }).problems.blocksDeployment).toBe(false);
  });

  test.each([
    ["topology_template: {}", "UnknownKey@3", "top level"],
    ["data_types: {A: {properties: {b: {type: B}}}, B: {properties: {a: {type: A}}}}", "CircularType@3", "A > B > A"],
    ["node_types: {T: {properties: {a: {type: integer, default: x}}}}", "WrongType@3", "an integer"],
    ["inputs: {a: {type: regex, default: '('}}", "WrongType@3", "regular expression"],
    ["inputs: {a: {default: {get_secret: s}, constraints: [{length: 1}]}}", "InvalidConstraint@3", "function"],
    ["inputs: {a: {default: {get_input: a}}}\noutputs: {o: {value: {get_input: a}}}", "ReferenceCycle@3", 'input "a"'],
    ["outputs: {o: {}}", "MissingKey@3", "value"],
    [output("{get_input: nope}"), "UnknownInput@3", "nope"],
    [output("{get_attribute: [SELF, a]}"), "MisplacedKeyword@3", "SELF"],
    [output("{get_attribute: [ghost, a]}"), "UnknownNode@3", "ghost"],
    [output("{get_sys: [tenant, id]}"), "InvalidArgument@3", "tenant, name"],
    [output("{string_split: [a, ',', 1]}"), "InvalidArgument@3", "index"],
    [output("{concat: a}"), "InvalidArgument@3", "a list"],
    [output('{"\\uFFFFget_secret": [a]}'), "ReservedCharacter@3", "U+FFFF"],
    [operation("{implementation: script.a.b, executor: me}"), "InvalidValue@3", "host_agent"],
    [operation("ansible.tasks.run"), "UnknownImplementation@3", "ansible.tasks.run"],
    [operation("'https://example.test/a.sh'"), "RemoteFile@3", "a.sh"],
    [`node_templates: {n: {${ROOT}, relationships: [${link("depends_on", "n")}]}}`, "UnknownNode@3", "its target"],
    [`node_templates: {n: {${ROOT}, instances: {deploy: -1}}}`, "InvalidValue@3", "from 0"],
    [`node_templates: {n: {${ROOT}, instances: {deploy: 10001}}}`, "LimitExceeded@3", "instances"],
    [TWO + scaled({ g: ["a"], h: ["a"] }), "SeveralGroups@4", '"a"'],
    [TWO + scaled({ g: ["h"], h: ["g"] }), "DependencyCycle@4", '"g"'],
    [TWO + scaled({ g: ["b", "c"] }), "InvalidGroup@4", '"c"'],
    [TWO + scaled({ g: ["a"] }, "3, max_instances: 2"), "InvalidValue@5", "max_instances of 2"],
  ])("refuses %s", (body, fault, words) => {
    const { faults, messages } = lowered(body);
    expect(faults).toEqual([fault]);
    expect(messages).toContain(words);
  });

  test("warns by name of what only a manager would act on", () => {
    const { problems, messages } = lowered(
      `workflows: {backup: script.a.b}
labels: {team: {values: [x]}}
resource_tags: {owner: me}
policies: {heal: {type: cloudify.policies.heal}}
node_templates: {n: {${ROOT}, interfaces: {ops: {rotate: script.a.b}}}}`,
      { imports: [{ "plugin:cloudify-aws-plugin": { aws_region_name: "eu-west-1" } }] },
    );
    expect(problems.blocksDeployment).toBe(false);
    for (const name of ["backup", "team", "owner", "heal", "ops.rotate", "aws_region_name"]) {
      expect(messages).toContain(`"${name}"`);
    }
  });
});

describe("imports", () => {
  const LIBRARY = `imports: [cloudify/types/types.yaml, "inner--leaf.yaml"]
inputs: {size: {default: 1}}
node_types: {Box: {derived_from: inner--Leaf, properties: {size: {default: {get_input: size}}}}}
node_templates:
  base: {type: Box}
  box: {type: Box, relationships: [${link("contained_in", "base")}]}
outputs: {size: {value: {get_property: [box, size]}}}`;
  const files = {
    "lib/all.yaml": LIBRARY,
    "lib/leaf.yaml": "node_types: {Leaf: {derived_from: cloudify.nodes.Compute}}",
  };

  test("a namespace prefixes types, inputs, nodes and what refers to them", () => {
    const { outputs, node, faults } = lowered("node_templates: {mine: {type: two--Box}}", {
      imports: ["one--lib/all.yaml", "two--lib/all.yaml"],
      files,
      parameters: { "two--size": 7 },
    });
    expect(faults).toEqual([]);
    expect(outputs).toEqual({ "one--size": 1, "two--size": 7 });
    expect(node("one--box")).toMatchObject({ container: "one--base", host: "one--box" });
    expect(node("mine").types).toEqual(["Box", "Leaf", "cloudify.nodes.Compute", "cloudify.nodes.Root"]);
  });

  test("a file reached twice loads once, and may be extended and given values by any environment", () => {
    const { outputs, resource, faults } = lowered(
      `node_templates: {extra: {${ROOT}}, base: {relationships: [${link("depends_on", "extra")}]}}`,
      {
        imports: ["lib/all.yaml", "./lib/all.yaml", "main.yaml"],
        files: { ...files, "a.env": "parameters: {size: 2}", "b.env": "parameters: {size: 3}" },
        environmentFiles: ["a.env", "b.env"],
      },
    );
    expect([faults, outputs, resource("base").dependsOn]).toEqual([[], { size: 3 }, ["extra"]]);
  });

  test.each([
    ["cloudify/types/types.yaml", "twice"],
    ["ns--cloudify/types/types.yaml", "cannot be given the namespace"],
    ["plugin:cloudify-ansible-plugin", "cloudify-ansible-plugin"],
    ["https://example.test/a--b/plugin.yaml", "https://example.test/a--b/plugin.yaml"],
    ["ns--blueprint:base", "uploaded blueprint"],
    ["blueprint:base", "needs a namespace"],
    ["absent.yaml", "absent.yaml"],
  ])("%s is refused by name", (line, words) => {
    const { program, messages } = lowered("", { imports: [line] });
    expect([program, messages]).toEqual([undefined, expect.stringContaining(words)]);
  });

  test("inputs of several files merge only from 1_3", () => {
    const options = { imports: ["more.yaml"], files: { "more.yaml": "inputs: {b: {default: 1}}" } };
    expect(lowered("inputs: {a: {default: 1}}", { minor: 2, ...options }).codes).toEqual(["NeedsLaterVersion"]);
    expect(lowered("inputs: {a: {default: 1}}", { minor: 3, ...options }).codes).toEqual([]);
  });
});

describe("inputs and types", () => {
  const given = (definition, value) =>
    lowered(`inputs: {i: {${definition}}}\n${output("{get_input: i}")}`, { parameters: { i: value } });

  test.each([
    ["type: integer", "010", 10],
    ["type: float", "1e3", 1000],
    ["type: boolean", "False", false],
    ["type: list, item_type: integer", "[1, 2]", [1, 2]],
    ["type: dict", '{"a": 1}', { a: 1 }],
    ["type: string, default: 1", "2", "2"],
    ["default: true", "false", false],
    ["default: 1", "many", "many"],
    ["", "[1]", "[1]"],
  ])("{%s} reads the text %s", (definition, text, value) => {
    expect(given(definition, text).outputs).toEqual({ o: value });
  });

  test.each([
    ["equal: 1", 1, 2],
    ["greater_than: 1", 2, 1],
    ["greater_or_equal: 1", 1, 0],
    ["less_than: b", "a", "b"],
    ["less_or_equal: 1.5", 1.5, 2],
    ["in_range: [1, 3]", 3, 4],
    ["valid_values: [a, 1]", 1, "b"],
    ["length: 2", [1, 2], "abc"],
    ["min_length: 2", "ab", {}],
    ["max_length: 1", { a: 1 }, 7],
    ["pattern: '[a-z]'", "a1", "1a"],
  ])("checks %s", (constraint, good, bad) => {
    expect(given(`constraints: [{${constraint}}]`, good).codes).toEqual([]);
    expect(given(`constraints: [{${constraint}}]`, bad).codes).toEqual(["ConstraintViolated"]);
  });

  test("a wrong value is named but not quoted", () => {
    expect(given("type: list, item_type: integer", [1, "hunter2"]).messages).toBe(
      'The property "1" of the value of the input "i" must be an integer, but it is a string.',
    );
    expect(lowered("", { parameters: { extra: 1 } }).codes).toEqual(["UnknownParameter"]);
  });

  test("a data type merges field by field, and a dict is replaced whole", () => {
    const { node, faults } = lowered(`data_types:
  In: {properties: {a: {default: type}, b: {default: type}, c: {default: type}, d: {default: type}}}
  Out: {properties: {in: {type: In}, free: {type: dict, default: {x: 1}}, unset: {required: false}}}
node_types:
  Parent: {properties: {p: {type: Out, default: {in: {b: parent, c: parent}}}}}
  Child: {derived_from: Parent, properties: {p: {type: Out, default: {in: {c: child}}}}}
node_templates: {n: {type: Child, properties: {p: {in: {d: node}, free: {y: 2}}}}}`);
    expect(faults).toEqual([]);
    expect(node("n").properties).toEqual({
      p: { in: { a: "type", b: "parent", c: "child", d: "node" }, free: { y: 2 } },
    });
  });
});

describe("operations", () => {
  const TYPES = `node_types:
  Parent:
    derived_from: cloudify.nodes.Root
    interfaces: {cloudify.interfaces.lifecycle: {create: {implementation: script.old, inputs: {gone: {default: 1}}}}}
  Child:
    derived_from: Parent
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: script.new, max_retries: 2, inputs: {a: {default: {x: 1}}, b: {}, c: {required: false}}}
`;
  const merged = (body) =>
    lowered(
      `${TYPES}node_templates: {n: {type: Child, interfaces: {cloudify.interfaces.lifecycle: {create: ${body}}}}}`,
      {
        files: { "script.sh": "true" },
      },
    );
  const name = "cloudify.interfaces.lifecycle.create";

  test("a template's merges with its type's only if the implementation is the same", () => {
    expect(merged("{inputs: {a: {y: 2}, b: 3, more: 4}, timeout: 5}").node("n").install).toEqual([
      { name, task: "new", inputs: { a: { y: 2 }, b: 3, more: 4 }, max_retries: 2, timeout: 5 },
    ]);
    expect(merged("script.new").messages).toContain('needs the input "b"');
    expect(merged("{}").node("n").install).toEqual([]);
    const task = "script_runner.tasks.run";
    expect(merged("script.sh").node("n")).toMatchObject({
      install: [{ name, task, inputs: { script_path: "script.sh" } }],
      files: { "script.sh": "true" },
    });
    expect(merged('"echo a\\necho b"').node("n").install).toEqual([
      { name, task, inputs: { script_source: "echo a\necho b" } },
    ]);
  });

  test("run in Cloudify's order, and only relationships order nodes", () => {
    const all = (names) => `{${names.split(" ").map((one) => `${one}: script.x`)}}`;
    const side = `{cloudify.interfaces.relationship_lifecycle: ${all("unlink establish postconfigure preconfigure")}}`;
    const { node, resource } = lowered(`${BAG}node_templates:
  a: {${ROOT}}
  b: {type: Bag, properties: {a: {get_attribute: [n, x]}}}
  n:
    ${ROOT}
    interfaces:
      cloudify.interfaces.monitoring: ${all("stop start")}
      cloudify.interfaces.validation: ${all("delete create")}
      cloudify.interfaces.lifecycle: ${all("update postdelete delete stop prestop poststart start configure create precreate")}
    relationships:
      - ${link("depends_on", "a", `target_interfaces: ${side}, source_interfaces: ${side}`)}
      - ${link("connected_to", "b", `target_interfaces: ${side}`)}`);
    const label = ({ name, relationship = "", side = "" }) =>
      name.replace(/^\w+\.\w+\.(\w*lifecycle\.)?/, "") + relationship + side.charAt(0);
    const order = (workflow) => node("n")[workflow].map(label).join(" ");
    expect(order("install")).toBe(
      "validation.create precreate create preconfigure0s preconfigure0t preconfigure1t configure postconfigure0s " +
        "postconfigure0t postconfigure1t start poststart monitoring.start establish0s establish0t establish1t",
    );
    expect(order("uninstall")).toBe(
      "monitoring.stop validation.delete prestop stop unlink1t unlink0s unlink0t delete postdelete",
    );
    expect(order("update")).toBe("update");
    expect([resource("n").dependsOn, resource("b").dependsOn]).toEqual([["a", "b"], []]);
  });

  test("a node is in its container's scaling groups, and then its own", () => {
    const { node } = lowered(
      `inputs: {n: {}}\n${TWO}${scaled({ outer: ["a", "inner"], inner: ["c"] }, "{get_input: n}")}`,
      {
        parameters: { n: "3" },
      },
    );
    const groups = ["outer", "inner"].map((group) => ({ name: group, count: 3 }));
    expect(["a", "b", "c"].map((one) => node(one).groups)).toEqual([[groups[0]], [], groups]);
  });
});

describe("functions", () => {
  test("fold what is known, and leave the rest late", () => {
    const { node, codes } = lowered(`${BAG}labels: {csys-obj-parent: {values: [env]}}
inputs: {login: {default: {get_secret: login}}}
node_templates:
  other: {type: Bag, properties: {a: {get_attribute: [SELF, ip]}}}
  n:
    type: Bag
    properties:
      a:
        own: 1
        sibling: {get_property: [SELF, a, own], type: integer}
        data: {get_input: login, extra: 1}
        theirs: {concat: [x, {get_property: [other, a]}]}
        user: {get_input: [login, user]}
        merged: {merge: [{k: {get_secret: s}}, {j: 2}]}
        parent: {get_environment_capability: url}
    relationships: [${link("depends_on", "other", "source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: {implementation: script.x, inputs: {ip: {get_property: [TARGET, a]}}}}}")}]`);
    expect(codes).toEqual(["NotCarriedOut"]);
    expect(node("n").properties.a).toEqual({
      own: 1,
      sibling: 1,
      data: { get_input: "login", extra: 1 },
      theirs: { "late concat": ["x", { "late get_attribute": ["other", "ip"] }] },
      user: { "late select": [{ "late get_secret": ["login"] }, "user"] },
      merged: { k: { "late get_secret": ["s"] }, j: 2 },
      parent: { "late get_capability": ["env", "url"] },
    });
    expect(node("n").install[0].inputs).toEqual({ ip: { "late get_attribute": ["TARGET", "ip"] } });
  });

  test("a capability is an output that says so", () => {
    const { blueprint } = lowered("outputs: {a: {value: 1}}\ncapabilities: {a: {value: 2}, b: {value: 3}}");
    expect(blueprint.outputs.map(({ name, role }) => `${role} ${name}`)).toEqual([
      "output a",
      "capability capabilities.a",
      "capability b",
    ]);
  });

  test("a validation lists only the blueprint's nodes, even if an output asks outside it", () => {
    const names = (partial) => [...lowered(TWO + output("{get_secret: s}"), { partial }).blueprint.resources.keys()];
    expect([names(true), names(false).length]).toEqual([["a", "b", "c"], 4]);
  });

  test("references that double, or go too deep, are refused", () => {
    const chain = (length, value) =>
      `inputs:\n  i0: {default: ${"x".repeat(100_000)}}\n${Array.from({ length }, (_, i) => `  i${i + 1}: {default: ${value(`{get_input: i${i}}`)}}\n`).join("")}${output(`{get_input: i${length}}`)}`;
    expect(lowered(chain(60, (read) => `[${read}, ${read}]`)).codes).toEqual(["LimitExceeded"]);
    expect(lowered(chain(300, (read) => read)).codes).toEqual(["LimitExceeded"]);
  });

  test("in any graph of get_property, a node gets the value at the end of its chain, or a cycle is reported", () => {
    const agrees = (next) => {
      const end = (at, steps = 0) => (next[at] === null ? at : steps > 6 ? undefined : end(next[at], steps + 1));
      const nodes = next.map(
        (to, at) => `n${at}: {type: Bag, properties: {a: ${to === null ? at : `{get_property: [n${to}, a]}`}}}`,
      );
      const { node, codes } = lowered(`${BAG}node_templates: {${nodes}}`);
      expect(new Set(codes)).toEqual(new Set(next.some((_, at) => end(at) === undefined) ? ["ReferenceCycle"] : []));
      for (const at of next.keys()) if (end(at) !== undefined) expect(node(`n${at}`).properties.a).toBe(end(at));
    };
    fc.assert(
      fc.property(fc.array(fc.option(fc.nat(5), { freq: 3 }), { minLength: 6, maxLength: 6 }), agrees),
      seeded(25),
    );
  });

  test("whatever stands anywhere in a blueprint, the answer is diagnostics and never a crash", () => {
    const sample = () => ({
      inputs: { i: { type: "D", default: { f: 1 }, constraints: [{ length: 1 }] } },
      data_types: { D: { properties: { f: { type: "integer" } } } },
      labels: { l: { values: ["x"] } },
      node_types: {
        T: {
          properties: { p: { default: { get_input: ["i", "f"] } } },
          interfaces: { a: { b: { inputs: { c: {} } } } },
        },
      },
      node_templates: {
        m: { type: "T", instances: { deploy: 1 } },
        n: { type: "T", relationships: [{ type: "cloudify.relationships.contained_in", target: "m" }] },
      },
      groups: { g: { members: ["m"] } },
      policies: { p: { type: "cloudify.policies.scaling", targets: ["g"], properties: { default_instances: 2 } } },
      outputs: {
        o: { value: [{ get_property: ["n", "p"] }, { get_label: ["l", 0] }, { string_split: ["a", "b", 0] }] },
      },
    });
    const places = (value) =>
      typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
    const survives = (index, junk) => {
      const blueprint = sample();
      const all = places(blueprint);
      const [parent, key] = all[index % all.length];
      parent[key] = junk;
      const { program, problems } = lowered(
        Object.entries(blueprint)
          .map(([k, v]) => `${k}: ${JSON.stringify(v)}\n`)
          .join(""),
      );
      expect(program !== undefined || problems.blocksDeployment).toBe(true);
    };
    const junk = fc.constantFrom(
      null,
      true,
      -1,
      1.5,
      "",
      "n",
      "g",
      "T",
      [],
      [[]],
      {},
      { a: null },
      { get_input: "i" },
      { get_secret: "s" },
    );
    fc.assert(fc.property(fc.nat(), junk, survives), seeded(60));
  });
});
