import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { builtinImport } from "../../shared/dialects/cloudify/builtin/index.ts";

const TYPES = "cloudify/types/types.yaml";
const UTILITIES = "plugin:cloudify-utilities-plugin";
const AWS = "plugin:cloudify-aws-plugin";
const SECTIONS = ["data_types", "node_types", "relationships"];

const definitions = (name: string) => JSON.parse(builtinImport(name)?.text ?? "");
const entries = (map): [string, ReturnType<typeof JSON.parse>][] => Object.entries(map ?? {});

test.each([
  [TYPES, "types"],
  ["http://www.getcloudify.org/spec/cloudify/5.0.5/types.yaml", "types"],
  ["https://cloudify.co/spec/cloudify/6.3.0.dev1/types.yaml", "types"],
  ["plugin:cloudify-utilities-plugin?version= >=1.22.1", "utilities"],
  ["http://getcloudify.org/spec/utilities-plugin/1.18.0/plugin.yaml", "utilities"],
  [AWS, "aws"],
  ["plugin:cloudify-fabric-plugin", "fabric"],
  ["types.yaml", undefined],
  ["my/cloudify/types/types.yaml", undefined],
  ["plugin:cloudify-aws-plugin-fork", undefined],
  ["plugin:cloudify-ansible-plugin", undefined],
  ["https://cloudify.co.example/spec/cloudify/6.3.0/types.yaml", undefined],
])("the import %s is %s", (name, id) => {
  expect(builtinImport(name)?.id).toBe(id);
});

test.each([UTILITIES, AWS])("%s and the base types define every type and plugin that they name", (name) => {
  const files = [definitions(TYPES), definitions(name)];
  const defined = new Set(files.flatMap((file) => [...SECTIONS, "plugins"].flatMap((key) => Object.keys(file[key]))));
  const text = JSON.stringify(files);
  const named = [...text.matchAll(/"(?:derived_from|type)":"(cloudify[^"]+)|"implementation":"(\w+)/g)];
  expect(named.length).toBeGreaterThan(100);
  expect(named.map((match) => match[1] ?? match[2]).filter((one) => !defined.has(one))).toEqual([]);
});

/** A folder whose `definitions` holds Cloudify's own types.yaml, utilities-plugin.yaml and aws-plugin.yaml. */
const upstream = process.env.HEARTH_TEST_CLOUDIFY_CORPUS;

describe.runIf(upstream)("beside Cloudify's own definitions", () => {
  const RUN =
    /\.(lifecycle|relationship_lifecycle)\.(((pre|post)?(create|configure|start|stop|delete))|establish|unlink)$/;
  const MANAGER_SCRIPTS = /^cloudify\.\w+\.(FileSystem|file_system_\w+) \w*interfaces /;
  const TOP_LEVEL = /^cloudify\.datatypes\.top_level\.|^\S+(Proxy|Component|SharedResource|RSAKey|\.File) .* optional$/;
  const FILES = { [TYPES]: "types.yaml", [UTILITIES]: "utilities-plugin.yaml", [AWS]: "aws-plugin.yaml" };

  /** One line for each thing that decides whether a blueprint is valid, or what it runs. */
  function facts(files): Set<string> {
    const all = Object.assign({}, ...files.flatMap((file) => SECTIONS.map((section) => file[section])));
    const ancestry = (name) => (name ? [...ancestry(all[name].derived_from), all[name]] : []);
    const lines = files.flatMap((file) =>
      ["plugins", "workflows", "policy_types", "policy_triggers"].flatMap((key) => Object.keys(file[key] ?? {})),
    );
    for (const [name, type] of entries(all)) {
      lines.push(`${name} < ${type.derived_from}`);
      for (const [key, schema] of entries(Object.assign({}, ...ancestry(name).map((one) => one.properties)))) {
        const kind = (schema?.type ?? "any").replace(/^\w+_id$/, "string");
        const need =
          schema?.default !== undefined
            ? JSON.stringify(schema.default)
            : schema?.required === false
              ? "optional"
              : "required";
        lines.push(`${name} ${key} ${kind} ${need}`);
      }
      for (const side of ["interfaces", "source_interfaces", "target_interfaces"]) {
        for (const [face, operations] of entries(type[side])) {
          for (const [key, body] of entries(operations)) {
            const task = typeof body === "string" ? body : body?.implementation;
            if (task && task !== "~" && RUN.test(`${face}.${key}`)) lines.push(`${name} ${side} ${key} ${task}`);
          }
        }
      }
    }
    return new Set(lines);
  }

  test("they differ only where Hearth means them to", () => {
    const theirs = facts(
      Object.values(FILES).map((file) => load(readFileSync(join(upstream ?? "", "definitions", file), "utf8"))),
    );
    const ours = facts(Object.keys(FILES).map(definitions));
    const only = (from: Set<string>, other: Set<string>) =>
      [...from].filter((line) => !other.has(line) && !MANAGER_SCRIPTS.test(line));
    // These may be written at the top level instead, so the data type cannot require them.
    expect(only(theirs, ours)).toEqual([
      "cloudify.datatypes.SharedResourceDeployment id string required",
      "cloudify.datatypes.Node id string required",
      "cloudify.datatypes.NodeInstanceProxy node_instance cloudify.datatypes.NodeInstance required",
      "cloudify.datatypes.File resource_path string required",
      "cloudify.datatypes.File file_path string required",
      "cloudify.datatypes.File owner string required",
      "cloudify.datatypes.File mode integer required",
    ]);
    expect(only(ours, theirs).filter((line) => !TOP_LEVEL.test(line))).toEqual([
      "cloudify.datatypes.AgentConfig host_key string optional",
      "cloudify.datatypes.SharedResourceDeployment id string optional",
      "cloudify.datatypes.Node id string optional",
      "cloudify.datatypes.terminal_auth host_key string optional",
    ]);
  });
});
